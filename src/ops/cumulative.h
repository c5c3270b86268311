#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

// `op` is add or multiply.
Ref<Tensor> cumulative(Context& context, tsr_binary_op op, const View& x, int64_t axis,
                       uint32_t flags);

Ref<Tensor> diff(Context& context, const View& x, int64_t n, int64_t axis);

}  // namespace tensor
