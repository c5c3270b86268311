#pragma once

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"
#include "sparse/sparse.h"

namespace tensor {

// Repeats add up from zero, in stored order and in the sparse tensor's dtype.
Ref<Tensor> to_dense(Context& context, const Sparse& sparse);

// to_dense(sparse) + dense, bit for bit, in no more memory than the result's.
Ref<Tensor> sparse_plus_dense(Context& context, const Sparse& sparse, const View& dense);

}  // namespace tensor
