#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor::linalg {

Ref<Tensor> matmul(Context& context, const View& a, const View& b, uint32_t flags);
void matmul_into(Context& context, const View& a, const View& b, uint32_t flags, Tensor& result);

// A null result stands for a new one.
tsr_backend matmul_backend(Context& context, const View& a, const View& b, uint32_t flags,
                           const Tensor* result);

}  // namespace tensor::linalg
