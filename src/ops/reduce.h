#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

Ref<Tensor> reduce(Context& context, tsr_reduce_op op, const View& x, AxisList axes,
                   uint32_t flags);
void reduce_into(Context& context, tsr_reduce_op op, const View& x, AxisList axes, uint32_t flags,
                 Tensor& result);

}  // namespace tensor
