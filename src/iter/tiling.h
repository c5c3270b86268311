#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/arithmetic.h"
#include "core/layout.h"
#include "iter/loop_nest.h"
#include "iter/staging.h"

namespace tensor {

// Where each operand's tile starts.
using Corners = std::array<std::byte*, kMaxOperands>;

// Cuts an elementwise loop into tiles. Operand 0 is the result, which is not empty.
class Tiling {
 public:
  // `element_size` is that of the widest dtype involved.
  Tiling(std::span<const View* const> operands, int64_t element_size);

  const TileLoops& loops() const { return loops_; }
  int64_t element_size() const { return element_size_; }

  // Whether the result is written in runs of many cache lines, one after the other.
  bool has_long_runs() const;

  // Fixes the size of the tiles, which is smaller when they have to fit in buffers.
  void cut(bool buffered);
  void cut_to(TileSize most);

  int64_t tile_count() const { return tiles_across_ * tiles_down_ * outer_.iterations(); }
  int64_t tile_bytes() const {
    return size_.rows * loops_.planes.iterations() * size_.columns * element_size_;
  }

  // Calls visit(Corners, TileSize) on a range of tiles.
  template <class Visit>
  void for_each(Range tiles, const Visit& visit) const {
    int64_t across = tiles.begin % tiles_across_;
    int64_t down = tiles.begin / tiles_across_ % tiles_down_;
    Cursor cursor(outer_, tiles.begin / tiles_across_ / tiles_down_);
    for (int64_t left = tiles.size(); left > 0; --left) {
      const int64_t row = down * size_.rows;
      const int64_t column = across * size_.columns;
      Corners corners;
      for (size_t operand = 0; operand < kMaxOperands; ++operand) {
        corners[operand] =
            starts_[operand] + (cursor.offset(operand) + row * loops_.rows.steps[operand] +
                                column * loops_.columns.steps[operand]);
      }
      visit(corners, TileSize{std::min(size_.rows, loops_.rows.length - row),
                              std::min(size_.columns, loops_.columns.length - column)});
      if (++across < tiles_across_) continue;
      across = 0;
      if (++down < tiles_down_) continue;
      down = 0;
      cursor.advance();
    }
  }

 private:
  bool repeats_its_rows(std::span<const View* const> operands) const;
  void choose_flat_tile();
  void choose_rows(std::span<const View* const> operands);

  LoopNest outer_;
  TileLoops loops_;
  Corners starts_{};
  int64_t element_size_;
  bool transposes_ = false;
  TileSize size_{1, 1};
  int64_t tiles_across_ = 1;
  int64_t tiles_down_ = 1;
};

}  // namespace tensor
