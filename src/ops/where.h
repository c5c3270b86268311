#pragma once

// The elementwise operations of three operands, any of which may be a number.

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

Ref<Tensor> where(Context& context, const Tensor& condition, const Tensor& a, const Tensor& b);
void where_into(Context& context, const Tensor& condition, const Tensor& a, const Tensor& b,
                Tensor& result);

// A null bound is no bound.
Ref<Tensor> clip(Context& context, const Tensor& x, const Tensor* low, const Tensor* high);
void clip_into(Context& context, const Tensor& x, const Tensor* low, const Tensor* high,
               Tensor& result);

}  // namespace tensor
