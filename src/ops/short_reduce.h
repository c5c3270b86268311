#pragma once

// The short way for sums, means and extremes: a small contiguous operand that makes one leaf goes
// straight to the kernel that the long way would choose. Other calls get null or false.

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor::short_way {

Ref<Tensor> reduce(Context& context, tsr_reduce_op op, const Tensor& x, AxisList axes,
                   uint32_t flags);
bool reduce_into(Context& context, tsr_reduce_op op, const Tensor& x, AxisList axes, uint32_t flags,
                 Tensor& result);

}  // namespace tensor::short_way
