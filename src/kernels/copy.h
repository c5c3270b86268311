#pragma once

#include <cstddef>
#include <cstdint>

#include "base/isa.h"

namespace tensor::kernels {

// Where a rectangle of elements lies. Steps are in bytes and may be 0 or negative.
struct Tile {
  std::byte* start;
  int64_t row_step;
  int64_t column_step;

  std::byte* at(int64_t row, int64_t column) const {
    return start + row * row_step + column * column_step;
  }
  Tile corner(int64_t row, int64_t column) const {
    return {at(row, column), row_step, column_step};
  }
  Tile transposed() const { return {start, column_step, row_step}; }
};

// Copies between two tiles that do not overlap, at any alignment. Rows, fills, transposes and
// interleaving each have a vector path.
using CopyKernel = void (*)(const Tile& from, const Tile& to, int64_t rows, int64_t columns);

CopyKernel copy_kernel(Isa isa, int64_t element_size);

}  // namespace tensor::kernels
