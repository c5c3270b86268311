#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/promotion.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor::linalg {

// The dtype of a product of `operands` that is written to `result`, which they can be cast to. As
// in a reduction, integers go to floats through float64, and real terms need no imaginary parts.
inline DType product_dtype(DType operands, DType result) {
  if (is_inexact(result))
    return is_inexact(operands) ? promote(operands, component_of(result)) : DType::float64;
  return operands == DType::boolean || size_of(result) > size_of(operands) ? result : operands;
}

Ref<Tensor> matmul(Context& context, const View& a, const View& b, uint32_t flags);
void matmul_into(Context& context, const View& a, const View& b, uint32_t flags, Tensor& result);

// A null result stands for a new one.
tsr_backend matmul_backend(Context& context, const View& a, const View& b, uint32_t flags,
                           const Tensor* result);

}  // namespace tensor::linalg
