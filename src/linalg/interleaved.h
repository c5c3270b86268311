#pragma once

// Groups of small matrices, one in each lane of a vector.

#include <cstddef>
#include <cstdint>

#include "iter/batch.h"
#include "iter/mover.h"
#include "linalg/matrices.h"

namespace tensor::linalg {

// `count` matrices, `step` bytes apart.
struct StridedBatch {
  Tile first;
  int64_t step;
  int64_t count;
};

// An item's entries of x, which is [..., rows, columns].
inline StridedBatch matrices_of(const BatchItem& item, const View& x) {
  const View batch = batch_axes(x, 2);
  return {{item.start(batch), step_from_end(x, 2), step_from_end(x, 1)},
          item.step(batch),
          item.count()};
}

// A row-major matrix in scratch, whose every element is a run with one value for each of a group.
struct Interleaved {
  std::byte* start;
  int64_t rows;
  int64_t columns;
  int64_t size;
  int64_t group_size;

  int64_t run_bytes() const { return group_size * size; }
  std::byte* end() const { return start + rows * columns * run_bytes(); }
  Tile runs() const { return {start, columns * run_bytes(), run_bytes()}; }

  // Lanes past the group repeat its last matrix: stale values could be denormal, and so slow.
  void gather(const Mover& read, const StridedBatch& group) const {
    for_each_line(group, [&](const Tile& stored, const Tile& lanes, int64_t length) {
      read(stored, lanes, length, group.count);
      if (group.count == group_size) return;
      read({stored.at(0, group.count - 1), stored.row_step, 0}, lanes.corner(0, group.count),
           length, group_size - group.count);
    });
  }

  void scatter(const Mover& write, const StridedBatch& group) const {
    for_each_line(group, [&](const Tile& stored, const Tile& lanes, int64_t length) {
      write(lanes, stored, length, group.count);
    });
  }

 private:
  // Each line of evenly spaced elements, as tiles with a column for each matrix.
  template <class Move>
  void for_each_line(const StridedBatch& group, const Move& move) const {
    const Tile& first = group.first;
    if (columns == 1 || rows == 1 || first.row_step == columns * first.column_step) {
      return move({first.start, columns == 1 ? first.row_step : first.column_step, group.step},
                  {start, run_bytes(), size}, rows * columns);
    }
    if (first.row_step == size) {
      for (int64_t column = 0; column < columns; ++column) {
        move({first.at(0, column), first.row_step, group.step},
             {runs().at(0, column), columns * run_bytes(), size}, rows);
      }
      return;
    }
    for (int64_t row = 0; row < rows; ++row) {
      move({first.at(row, 0), first.column_step, group.step},
           {runs().at(row, 0), run_bytes(), size}, columns);
    }
  }
};

}  // namespace tensor::linalg
