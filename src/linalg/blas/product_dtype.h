#pragma once

#include "core/dtype.h"
#include "core/promotion.h"

namespace tensor::linalg {

// The dtype of a product of `operands` that is written to `result`, which they can be cast to. As
// in a reduction, integers go to floats through float64, and real terms need no imaginary parts.
inline DType product_dtype(DType operands, DType result) {
  if (is_inexact(result))
    return is_inexact(operands) ? promote(operands, component_of(result)) : DType::float64;
  return operands == DType::boolean || size_of(result) > size_of(operands) ? result : operands;
}

}  // namespace tensor::linalg
