#pragma once

// The short way for elementwise calls: small operands of one dtype go straight to one kernel call,
// with the bits of the long way. A call that is not for it gets null or false, and is untouched.

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "ops/number.h"
#include "runtime/context.h"

namespace tensor::short_way {

Ref<Tensor> unary(Context& context, tsr_unary_op op, const Tensor& x);
bool unary_into(Context& context, tsr_unary_op op, const Tensor& x, Tensor& result);

Ref<Tensor> binary(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b);
bool binary_into(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b,
                 Tensor& result);

Ref<Tensor> binary_scalar(Context& context, tsr_binary_op op, const Tensor& x, Scalar scalar,
                          uint32_t flags);
bool binary_scalar_into(Context& context, tsr_binary_op op, const Tensor& x, Scalar scalar,
                        uint32_t flags, Tensor& result);

bool copy_into(const Tensor& x, Tensor& result);

}  // namespace tensor::short_way
