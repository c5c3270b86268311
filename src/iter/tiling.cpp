#include "iter/tiling.h"

#include <cstdlib>

namespace tensor {
namespace {

// Below this, calling a kernel for each row costs more than gathering many rows into one run.
constexpr int64_t kShortRowBytes = 192;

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
  if (loops_.columns.length * element_size < kShortRowBytes) {
    choose_flat_tile();
  } else {
    choose_rows(operands);
  }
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
    size_.rows = std::min(loops_.rows.length, kTransposedHeightBytes / element_size_);
    size_.columns =
        std::min(loops_.columns.length, std::max(kTransposedWidth, elements / size_.rows));
  } else {
    size_.columns = std::min(loops_.columns.length, elements);
    size_.rows =
        std::min(loops_.rows.length, elements / (size_.columns * loops_.planes.iterations()));
  }
  tiles_across_ = ceil_divide(loops_.columns.length, size_.columns);
  tiles_down_ = ceil_divide(loops_.rows.length, size_.rows);
}

}  // namespace tensor
