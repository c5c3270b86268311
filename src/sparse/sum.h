#pragma once

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"
#include "sparse/sparse.h"

namespace tensor {

// The dense sums over some axes, in the dtype of a dense sum.
Ref<Tensor> sparse_sum(Context& context, const Sparse& sparse, AxisList axes, uint32_t flags);

}  // namespace tensor
