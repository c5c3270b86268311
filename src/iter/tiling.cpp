#include "iter/tiling.h"

#include <cstdlib>

namespace tensor {
namespace {

// Below this, calling a kernel for each row costs more than gathering many rows into one run.
constexpr int64_t kShortRowBytes = 192;

// Rows that only repeat are gathered once for many tiles, which pays up to this length.
constexpr int64_t kRepeatedRowBytes = 512;
constexpr int64_t kFewestRepeats = 256;

// Streaming a shorter run costs more to start than it saves.
constexpr int64_t kLongRunBytes = 2048;

// The buffers of three operands fit in the first-level cache together.
constexpr int64_t kBufferedTileBytes = int64_t{8} << 10;

// Without buffers a tile is only a unit of work for threads.
constexpr int64_t kPlainTileBytes = int64_t{64} << 10;

// A transposing tile uses several whole cache lines on both sides, and stays in the second-level
// cache. Its width is no power of two, so that its rows do not share cache sets in a buffer.
constexpr int64_t kTransposedHeightBytes = 256;
constexpr int64_t kTransposedWidth = 272;

}  // namespace

Tiling::Tiling(std::span<const View* const> operands, int64_t element_size)
    : outer_(operands[0]->shape, operands), element_size_(element_size) {
  const Steps moved = outer_.simplify();
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    starts_[operand] = operands[operand]->data + moved[operand];
  }
  loops_.columns = outer_.take(0);
  const int64_t row_bytes = loops_.columns.length * element_size;
  if (row_bytes < kShortRowBytes || (row_bytes < kRepeatedRowBytes && repeats_its_rows(operands))) {
    choose_flat_tile();
  } else {
    choose_rows(operands);
  }
}

bool Tiling::has_long_runs() const {
  return !transposes_ && (loops_.flat || loops_.columns.length * element_size_ >= kLongRunBytes);
}

// Whether every operand either packs its rows or has the same one throughout.
bool Tiling::repeats_its_rows(std::span<const View* const> operands) const {
  if (outer_.loops().empty() || outer_.loops()[0].length < kFewestRepeats) return false;
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    const int64_t size = operands[operand]->element_size();
    const int64_t row_step = outer_.loops()[0].steps[operand];
    const bool is_packed =
        loops_.columns.steps[operand] == size && row_step == loops_.columns.length * size;
    if (!is_packed && row_step != 0) return false;
  }
  return true;
}

// Short loops are covered whole until one comes that is long enough to fill the tile.
void Tiling::choose_flat_tile() {
  loops_.flat = true;
  loops_.rows = outer_.take(0);
  int64_t row_bytes = loops_.columns.length * element_size_;
  while (!outer_.loops().empty() && row_bytes * loops_.rows.length < kShortRowBytes) {
    row_bytes *= loops_.rows.length;
    loops_.planes.add_outermost(loops_.rows);
    loops_.rows = outer_.take(0);
  }
}

// Rows follow the result, unless an input jumps along the columns and is denser along another loop.
void Tiling::choose_rows(std::span<const View* const> operands) {
  size_t chosen = 0;
  for (size_t input = 1; input < operands.size() && !transposes_; ++input) {
    int64_t densest = std::abs(loops_.columns.steps[input]);
    for (size_t index = 0; index < outer_.loops().size(); ++index) {
      const int64_t step = std::abs(outer_.loops()[index].steps[input]);
      if (step == 0 || step >= densest) continue;
      densest = step;
      chosen = index;
      transposes_ = true;
    }
  }
  loops_.rows = outer_.take(chosen);
}

void Tiling::cut(bool buffered) {
  const int64_t elements =
      (buffered || loops_.flat ? kBufferedTileBytes : kPlainTileBytes) / element_size_;
  if (transposes_) {
    const int64_t rows = std::min(loops_.rows.length, kTransposedHeightBytes / element_size_);
    cut_to({rows, std::max(kTransposedWidth, elements / rows)});
  } else {
    const int64_t columns = std::min(loops_.columns.length, elements);
    cut_to({elements / (columns * loops_.planes.iterations()), columns});
  }
}

void Tiling::cut_to(TileSize most) {
  size_ = {std::min(loops_.rows.length, most.rows), std::min(loops_.columns.length, most.columns)};
  tiles_across_ = ceil_divide(loops_.columns.length, size_.columns);
  tiles_down_ = ceil_divide(loops_.rows.length, size_.rows);
}

}  // namespace tensor
