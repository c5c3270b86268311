#pragma once

// Substitution for one vector with a triangle that is read once and where it lies.

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"

namespace tensor::kernels {

// A kernel's vectors start at multiples of a number that divides this one. It reads, and ignores,
// up to so many elements beyond each end of a column.
inline constexpr int64_t kUnpackedMultiple = 16;

// Its columns are contiguous.
struct ColumnMajorTriangle {
  Tile elements;
  int64_t order;
  int64_t bandwidth;
  bool upper;
  bool unit_diagonal;
  // In bytes, from a step's diagonal element to the distance of its swap; 0 if there are none.
  int64_t pivots_offset;

  // The rows of a column, apart from its diagonal.
  Range rows_of(int64_t column) const {
    if (upper) return {column > bandwidth ? column - bandwidth : 0, column};
    return {column + 1, order - column > bandwidth ? column + bandwidth + 1 : order};
  }
};

// A lower triangle with any strides, of which nothing else is read. The solution is exactly the
// right-hand side or apart from it.
struct StridedSystem {
  Tile diagonals;  // [offset, i] is L[i, i - offset]
  int64_t order;
  int64_t bandwidth;
  bool unit_diagonal;
  Tile rhs;
  Tile solution;
};

struct UnpackedTbsvKernels {
  // Takes the steps of some columns, in the order that the solve needs. `x` holds `rows`, which are
  // all that they touch, rounded outwards to kUnpackedMultiple.
  using Kernel = void (*)(const ColumnMajorTriangle& triangle, Range columns, Range rows,
                          std::byte* x);

  Kernel plain;
  Kernel adjoint;

  // An element at a time, with nothing to prepare.
  void (*solve_scalar)(const StridedSystem& system);
};

// For float32, float64, complex64 and complex128.
const UnpackedTbsvKernels& unpacked_tbsv_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
