#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

// One value in the caller's memory, at any alignment.
struct Scalar {
  DType dtype;
  const void* value;
};

Ref<Tensor> binary_scalar(Context& context, tsr_binary_op op, const View& x, Scalar scalar,
                          uint32_t flags);
void binary_scalar_into(Context& context, tsr_binary_op op, const View& x, Scalar scalar,
                        uint32_t flags, Tensor& result);

}  // namespace tensor
