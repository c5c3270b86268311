#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

Ref<Tensor> vector_norm(Context& context, const View& x, AxisList axes, double order,
                        uint32_t flags);
Ref<Tensor> matrix_norm(Context& context, const View& x, tsr_norm norm, uint32_t flags);

}  // namespace tensor
