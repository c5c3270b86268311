#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "iter/map.h"
#include "ops/recipes.h"
#include "runtime/context.h"

namespace tensor {

// The overloads for Tensor treat a number as a weak scalar.

Ref<Tensor> unary(Context& context, tsr_unary_op op, const View& x);
Ref<Tensor> unary(Context& context, tsr_unary_op op, const Tensor& x);
void unary_into(Context& context, tsr_unary_op op, const View& x, Tensor& result);
void unary_into(Context& context, tsr_unary_op op, const Tensor& x, Tensor& result);

Ref<Tensor> binary(Context& context, tsr_binary_op op, const View& a, const View& b);
Ref<Tensor> binary(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b);
void binary_into(Context& context, tsr_binary_op op, const View& a, const View& b, Tensor& result);
void binary_into(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b,
                 Tensor& result);

// The same with a recipe that the caller has resolved.
Ref<Tensor> apply_binary(Context& context, tsr_binary_op op, const MapRecipe& recipe, const View& a,
                         const View& b);
void apply_binary_into(Context& context, tsr_binary_op op, const MapRecipe& recipe, const View& a,
                       const View& b, Tensor& result);

// Which backend binary_into would use or, without a result, binary.
tsr_backend binary_backend(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b,
                           const Tensor* result);

// Refuses a result that cannot take the recipe's answers of that shape.
void require_map_result(const Tensor& result, Extents shape, const MapRecipe& recipe);

}  // namespace tensor
