#pragma once

// Sums of real floats at indices. An element and its values add up in order, in a total that is
// wide or compensated, and the total is rounded once. Every instruction set gives the same bits.

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"

namespace tensor::kernels {

// Row i of `values` is to be added to row indices[i] of `result`.
struct IndexedRows {
  Tile result;
  Tile values;
  const int64_t* indices;
  int64_t width;
  std::byte* totals;
};

// Each takes a range of places in `indices`.
struct IndexedSumKernels {
  using Kernel = void (*)(const IndexedRows& rows, Range places);

  // With a row of totals for every index: start them from the result, add values, and round them.
  Kernel load;
  Kernel add;
  Kernel store;

  // For indices of which none repeats, with no totals.
  Kernel add_once;

  // With one row of totals. `order` lists all `count` places so that equal indices are neighbours,
  // or is null if they are already. Ranges of it must follow one another.
  void (*add_groups)(const IndexedRows& rows, const int64_t* order, int64_t count, Range part);

  int64_t total_size;
};

// The values are of the result's dtype, or float64.
IndexedSumKernels indexed_sum_kernels(Isa isa, DType result, DType values);

}  // namespace tensor::kernels
