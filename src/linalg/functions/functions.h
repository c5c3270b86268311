#pragma once

// Functions of square matrices.

#include <cstdint>

#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor::linalg {

Ref<Tensor> matrix_power(Context& context, const View& matrix, int64_t exponent);
Ref<Tensor> expm(Context& context, const View& matrix);

}  // namespace tensor::linalg
