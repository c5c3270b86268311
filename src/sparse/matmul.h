#pragma once

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"
#include "sparse/sparse.h"

namespace tensor {

// A sparse matrix, or with TSR_ADJOINT its conjugate transpose, times [..., N, M] or a vector.
Ref<Tensor> sparse_matmul(Context& context, const Sparse& sparse, const View& dense,
                          uint32_t flags);
void sparse_matmul_into(Context& context, const Sparse& sparse, const View& dense, uint32_t flags,
                        Tensor& result);

}  // namespace tensor
