#pragma once

// Vectors of evenly spaced values.

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

Ref<Tensor> arange(Context& context, DType dtype, double start, double stop, double step);
Ref<Tensor> arange_integers(Context& context, DType dtype, int64_t start, int64_t stop,
                            int64_t step);
Ref<Tensor> linspace(Context& context, DType dtype, double start, double stop, int64_t count,
                     uint32_t flags);

}  // namespace tensor
