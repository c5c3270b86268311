#pragma once

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

Ref<Tensor> mask_select(Context& context, const View& x, const View& mask);
void mask_assign(Context& context, const View& mask, const Tensor& values, Tensor& result);
Ref<Tensor> nonzero(Context& context, const View& x);

}  // namespace tensor
