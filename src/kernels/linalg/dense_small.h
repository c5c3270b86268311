#pragma once

// LU, Cholesky and their solves for one small matrix of floats or doubles, with a row in a few
// vectors. Each element takes its terms as it does in the blocked routes, so the bits are theirs.

#include <cstddef>
#include <cstdint>

#include "kernels/linalg/dense.h"

namespace tensor::kernels {

inline constexpr int64_t kLargestSmallOrder = 2 * kPanelSteps;

// A row of a Hermitian matrix adds to its norm in this many interleaved sums.
template <class T>
inline constexpr int kNormSums = sizeof(T) == sizeof(float) ? 4 : 2;

// Rows are padded to this many elements, which is a whole number of vectors.
constexpr int64_t small_ld(int64_t length) {
  return length <= 4 ? 4 : length <= 8 ? 8 : length <= 16 ? 16 : 32;
}

// The factors of kernels/linalg/dense.h, with rows small_ld(order) apart.
struct SmallFactors {
  std::byte* elements;
  int64_t order;
  int64_t* pivots;  // null for Cholesky
};

// What a screen for singular matrices asks. A factoring that fails has a least pivot of 0, or a
// greatest that is infinite.
struct SmallSizes {
  double least_pivot;
  double greatest;  // of the pivots, and of U's other elements if there is no norm
};

struct SmallSolve {
  Tile rhs;
  Tile solution;    // which may overlap anything
  int64_t columns;  // up to kLargestSmallOrder
  bool adjoint;
  bool by_reciprocals;  // of the pivots, as in tbsm; trsv divides
  bool writes_anything = false;
};

struct SmallDenseKernels {
  // They take no care over zeros and NaN, which the sizes show. Cholesky's pivots are the squares
  // of its diagonal. Each finds the 1-norm as lange does, unless for LU that is null.
  SmallSizes (*getrf)(const Tile& matrix, const SmallFactors& factors, double* norm);
  SmallSizes (*potrf)(const Tile& matrix, const SmallFactors& factors, double* norm);

  // If the solution is not finite, it returns false and writes nothing, unless told otherwise.
  bool (*getrs)(const SmallFactors& factors, const SmallSolve& solve);
};

const SmallDenseKernels& small_dense_kernels(Isa isa, DType dtype, int64_t order);

}  // namespace tensor::kernels
