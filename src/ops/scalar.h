#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "ops/number.h"
#include "runtime/context.h"

namespace tensor {

Ref<Tensor> binary_scalar(Context& context, tsr_binary_op op, const View& x, Scalar scalar,
                          uint32_t flags);
void binary_scalar_into(Context& context, tsr_binary_op op, const View& x, Scalar scalar,
                        uint32_t flags, Tensor& result);

}  // namespace tensor
