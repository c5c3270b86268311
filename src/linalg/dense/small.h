#pragma once

// The short way for one small matrix of floats or doubles: no plan, threads or progress. It gives
// the bits of the long way, and declines whatever that would refuse or scale.

#include <cstdint>

#include "kernels/linalg/dense_small.h"
#include "linalg/dense/dense_factor.h"
#include "linalg/route.h"

namespace tensor::linalg {

using kernels::SmallFactors;

inline bool is_small(const View& matrix) {
  return matrix.rank() == 2 && matrix.shape[0] == matrix.shape[1] && matrix.shape[0] > 0 &&
         matrix.shape[0] <= kernels::kLargestSmallOrder &&
         (matrix.dtype == DType::float64 || matrix.dtype == DType::float32);
}

// A vector, or a matrix that is no wider than a small one.
inline bool is_small_side(const View& rhs, DType dtype, int64_t order) {
  return rhs.dtype == dtype &&
         (rhs.rank() == 1 ||
          (rhs.rank() == 2 && rhs.shape[1] > 0 && rhs.shape[1] <= kernels::kLargestSmallOrder)) &&
         rhs.shape[0] == order;
}

// True if the factors are sound and their pivots moderate. `norm` may be null.
bool try_small_factoring(const Context& context, const View& matrix, DenseKind kind, uint32_t flags,
                         const SmallFactors& factors, double* norm);

// In these, `result` has the dtype and shape of `rhs`, or of the matrix that is inverted. It may
// overlap anything, and is written only if they return true.
bool try_small_getrs(Context& context, const SmallFactors& factors, const View& rhs,
                     const View& result, bool adjoint);
bool try_small_gesv(Context& context, const View& matrix, const View& rhs, uint32_t flags,
                    const View& result);
bool try_small_inverse(Context& context, const View& matrix, uint32_t flags, const View& result);

}  // namespace tensor::linalg
