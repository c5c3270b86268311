#include "iter/map_tiling.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/machine.h"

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
constexpr int64_t kBufferedTileBytes = kL1Bytes / 4;

// Without buffers a tile is only a unit of work for threads.
constexpr int64_t kPlainTileBytes = int64_t{64} << 10;

// A transposing tile uses several whole cache lines on both sides, and stays in the second-level
// cache. Its width is no power of two, so that its rows do not share cache sets in a buffer.
constexpr int64_t kTransposedHeightBytes = 256;
constexpr int64_t kTransposedWidth = 272;

}  // namespace

MapTiling::MapTiling(std::span<const View* const> operands, int64_t element_size)
    : Tiling(operands[0]->shape), element_size_(element_size) {
  outer.follow(*operands[0]);
  // The last operand is the likeliest to be broadcast, and so to leave nothing to merge.
  const LoopSet all = outer.all();
  LoopSet seams = outer[0].bit();
  for (size_t i = operands.size(); i-- > 0 && (all & ~seams) != 0;)
    seams |= outer.seams(*operands[i]);
  outer.merge_but_for(seams);

  columns = outer.take(0);
  const int64_t row_bytes = columns.length * element_size;
  if (row_bytes < kShortRowBytes || (row_bytes < kRepeatedRowBytes && repeats_its_rows(operands))) {
    choose_flat_tile();
    return;
  }
  // Rows follow the result, unless an input jumps along the columns and is denser along another
  // loop.
  std::optional<size_t> denser;
  for (size_t input = 1; input < operands.size() && !denser; ++input)
    denser = outer.denser_than(columns, *operands[input]);
  transposes_ = denser.has_value();
  rows = outer.take(denser.value_or(0));
}

bool MapTiling::has_long_runs() const {
  return !transposes_ && (flat_ || columns.length * element_size_ >= kLongRunBytes);
}

std::optional<int64_t> MapTiling::even_step(const View& x) const {
  const int64_t step = columns.length == 1 ? x.element_size() : columns.step(x);
  if (!flat_ || rows.length == 1) return step;
  int64_t covered = step * columns.length;
  for (const Loop& plane : planes_) {
    if (plane.step(x) != std::exchange(covered, covered * plane.length)) return {};
  }
  return rows.step(x) == covered ? std::optional(step) : std::nullopt;
}

// Whether every operand either packs its rows or has the same one throughout.
bool MapTiling::repeats_its_rows(std::span<const View* const> operands) const {
  return outer[0].length >= kFewestRepeats && std::ranges::all_of(operands, [&](const View* x) {
           const Tile tile{nullptr, outer[0].step(*x), columns.step(*x)};
           return tile.row_step == 0 ||
                  is_packed(tile, {outer[0].length, columns.length}, x->element_size());
         });
}

// Short loops are covered whole until one comes that is long enough to fill the tile.
void MapTiling::choose_flat_tile() {
  flat_ = true;
  rows = outer.take(0);
  int64_t row_bytes = columns.length * element_size_;
  while (!outer.empty() && row_bytes * rows.length < kShortRowBytes) {
    row_bytes *= rows.length;
    planes_.insert(planes_.size(), std::exchange(rows, outer.take(0)));
  }
}

void MapTiling::cut_for(bool buffered) {
  const int64_t elements =
      (buffered || flat_ ? kBufferedTileBytes : kPlainTileBytes) / element_size_;
  if (transposes_) {
    const int64_t height = std::min(rows.length, kTransposedHeightBytes / element_size_);
    cut({height, std::max(kTransposedWidth, elements / height)});
  } else {
    const int64_t width = std::min(columns.length, elements);
    const int64_t row_elements = width * planes_.iterations();
    const int64_t height = elements / row_elements;
    // Flat tiles of whole cache lines are all aligned alike, in buffers as in operands.
    const int64_t grain = kCacheLine / std::gcd(row_elements * element_size_, int64_t{kCacheLine});
    cut({flat_ && height > grain ? height - height % grain : height, width});
  }
}

}  // namespace tensor
