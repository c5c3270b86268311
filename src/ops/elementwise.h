#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "iter/map.h"
#include "ops/number.h"
#include "ops/recipes.h"
#include "runtime/context.h"

namespace tensor {

// The overloads for Tensor treat a number as a weak scalar. All but `binary` and `binary_into` try
// the short way first; the C functions do that for those two, which saves a frame.

Ref<Tensor> unary(Context& context, tsr_unary_op op, const Tensor& x);
void unary_into(Context& context, tsr_unary_op op, const Tensor& x, Tensor& result);

Ref<Tensor> binary(Context& context, tsr_binary_op op, const View& a, const View& b);
Ref<Tensor> binary(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b);
void binary_into(Context& context, tsr_binary_op op, const View& a, const View& b, Tensor& result);
void binary_into(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b,
                 Tensor& result);

Ref<Tensor> binary_scalar(Context& context, tsr_binary_op op, const Tensor& x, Scalar scalar,
                          uint32_t flags);
void binary_scalar_into(Context& context, tsr_binary_op op, const Tensor& x, Scalar scalar,
                        uint32_t flags, Tensor& result);

// Which backend binary_into would use or, without a result, binary.
tsr_backend binary_backend(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b,
                           const Tensor* result);

// The elementwise operations of three operands, any of which may be a number.
Ref<Tensor> where(Context& context, const Tensor& condition, const Tensor& a, const Tensor& b);
void where_into(Context& context, const Tensor& condition, const Tensor& a, const Tensor& b,
                Tensor& result);

// A null bound is no bound.
Ref<Tensor> clip(Context& context, const Tensor& x, const Tensor* low, const Tensor* high);
void clip_into(Context& context, const Tensor& x, const Tensor* low, const Tensor* high,
               Tensor& result);

// Refuses a result that cannot take the recipe's answers of that shape.
void require_map_result(const Tensor& result, Extents shape, const MapRecipe& recipe);

}  // namespace tensor
