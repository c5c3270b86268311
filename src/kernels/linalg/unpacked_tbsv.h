#pragma once

// Substitution for one vector with a triangle that is read once and where it lies.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"

namespace tensor::kernels {

// A kernel reads, and ignores, fewer than this many elements beyond each end of a column or a row.
// It does so only in the rows and columns that lie within a vector of the matrix.
inline constexpr int64_t kUnpackedMargin = 32;

// Consecutive steps of forward substitution with a lower triangle. Either its columns or its rows
// are contiguous, perhaps backwards, and the vectors of values run in the same direction.
struct UnpackedSteps {
  Tile elements;  // from the first step's diagonal element
  int64_t count;
  int64_t bandwidth;
  int64_t room;  // the rows that exist on the side of the first step that it reaches to
  bool unit_diagonal;
  // In bytes, from a step's diagonal element to the distance of its swap; 0 if there are none.
  // They need a unit diagonal, and columns that run forwards.
  int64_t pivots_offset;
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
  // `x` is the first step's value, among all that the steps reach and a margin on each side.

  // For contiguous columns. A step swaps its row with a later one, and takes multiples of it from
  // the later ones. It leaves its answer in `solved`, and rubbish in `x`.
  void (*axpy)(const UnpackedSteps& steps, std::byte* x, std::byte* solved);
  // For contiguous rows. A step takes multiples of earlier rows from its own, and swaps it with an
  // earlier one.
  void (*dot)(const UnpackedSteps& steps, std::byte* x);

  // An element at a time, with nothing to prepare.
  void (*solve_scalar)(const StridedSystem& system);
};

// For float32, float64, complex64 and complex128.
const UnpackedTbsvKernels& unpacked_tbsv_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
