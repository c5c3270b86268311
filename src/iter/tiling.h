#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/arithmetic.h"
#include "iter/mover.h"
#include "iter/plan.h"

namespace tensor {

// A plan that has some iterations, cut into rectangles: take `rows` and `columns` out of `outer`,
// and then call `cut`.
class Tiling {
 public:
  Tiling() {}  // NOLINT(modernize-use-equals-default): as SmallVector's
  explicit Tiling(Extents shape, AxisSet chosen = ~AxisSet()) : outer(shape, chosen) {}

  // Tiles follow each other along the columns first, unless `down_first`.
  void cut(TileSize most, bool down_first = false) {
    size_ = {std::min(rows.length, most.rows), std::min(columns.length, most.columns)};
    down_ = size_.rows == rows.length ? 1 : ceil_divide(rows.length, size_.rows);
    across_ = size_.columns == columns.length ? 1 : ceil_divide(columns.length, size_.columns);
    down_first_ = down_first;
  }

  // Of all tiles but those at the far edges.
  TileSize size() const { return size_; }
  bool goes_down_first() const { return down_first_; }
  int64_t count() const { return down_ * across_ * outer.iterations(); }
  Range all() const { return {0, count()}; }

  Tile first_tile(const View& x) const {
    return {x.data + outer.origin(x), rows.step(x), columns.step(x)};
  }

  LoopPlan outer;
  Loop rows = Loop::once();
  Loop columns = Loop::once();

 private:
  template <size_t>
  friend class TileCursor;

  TileSize size_;
  int64_t down_;
  int64_t across_;
  bool down_first_;
};

// Walks a range of tiles. As with a Cursor, the bound operands are cheaper to find than others.
template <size_t kBound = 0>
class TileCursor {
 public:
  TileCursor(const Tiling& tiling, Range tiles, const std::array<const View*, kBound>& bound = {})
      : tiling_(tiling),
        left_(tiles.size()),
        outer_(tiling.outer, tiles.begin == 0 ? 0 : tiles.begin / (tiling.down_ * tiling.across_),
               bound) {
    for (size_t i = 0; i < kBound; ++i)
      firsts_[i] = bound[i] == nullptr ? Tile{} : tiling.first_tile(*bound[i]);
    if (tiles.begin == 0) return;
    const auto [down, across] = std::pair(tiling.down_, tiling.across_);
    row_ = tiles.begin / (tiling.down_first_ ? 1 : across) % down * tiling.size_.rows;
    column_ = tiles.begin / (tiling.down_first_ ? down : 1) % across * tiling.size_.columns;
  }

  int64_t left() const { return left_; }
  int64_t row() const { return row_; }
  int64_t column() const { return column_; }

  TileSize size() const {
    return {std::min(tiling_.size_.rows, tiling_.rows.length - row_),
            std::min(tiling_.size_.columns, tiling_.columns.length - column_)};
  }

  Tile operator[](size_t bound) const { return moved(firsts_[bound], outer_.offset(bound)); }

  // The same for any operand, given its first tile.
  Tile tile(const View& x, const Tile& first) const { return moved(first, outer_.offset(x)); }

  // In bytes from x's element [0, ..., 0].
  int64_t offset(const View& x) const {
    return tiling_.outer.origin(x) + outer_.offset(x) + row_ * tiling_.rows.step(x) +
           column_ * tiling_.columns.step(x);
  }

  // The loops that turned on the way from the tile before; for the first, all.
  LoopSet turned() const { return turned_; }

  void advance() {
    if (--left_ == 0) return;
    turned_ = 0;
    const auto down = [&] { return turn(tiling_.rows, tiling_.size_.rows, row_); };
    const auto across = [&] { return turn(tiling_.columns, tiling_.size_.columns, column_); };
    if (tiling_.down_first_ ? down() || across() : across() || down()) return;
    turned_ |= outer_.advance();
  }

 private:
  Tile moved(const Tile& first, int64_t offset) const {
    return {first.at(row_, column_) + offset, first.row_step, first.column_step};
  }

  // Returns false if the loop goes back to its start.
  bool turn(const Loop& loop, int64_t size, int64_t& index) {
    if (size < loop.length) turned_ |= loop.bit();
    index = size < loop.length - index ? index + size : 0;
    return index != 0;
  }

  const Tiling& tiling_;
  int64_t left_;
  int64_t row_ = 0;
  int64_t column_ = 0;
  LoopSet turned_ = ~LoopSet{0};
  std::array<Tile, kBound> firsts_;
  Cursor<kBound> outer_;
};

}  // namespace tensor
