#pragma once

// The SVD, and what is read from it.

#include <tensor.h>

#include <array>
#include <cstdint>

#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor::linalg {

// U, s and Vh, each only if it is wanted.
std::array<Ref<Tensor>, 3> svd(Context& context, const View& matrix, uint32_t flags,
                               std::array<bool, 3> wanted);

// Each matrix's singular values times some factor, which keeps them in range.
Ref<Tensor> relative_singular_values(Context& context, const View& matrix);

Ref<Tensor> pinv(Context& context, const View& matrix, double tolerance);

// The solutions and the ranks.
std::array<Ref<Tensor>, 2> lstsq(Context& context, const View& matrix, const View& rhs,
                                 double tolerance, uint32_t flags);

Ref<Tensor> matrix_rank(Context& context, const View& matrix, double tolerance);
Ref<Tensor> cond(Context& context, const View& matrix, tsr_norm norm);

// Any norm, of which ops has those that need no singular values.
Ref<Tensor> matrix_norm(Context& context, const View& x, tsr_norm norm, uint32_t flags);

}  // namespace tensor::linalg
