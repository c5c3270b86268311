#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "iter/map.h"
#include "runtime/context.h"

namespace tensor {

// The kernels and dtypes for op(a, b); the answer's dtype is `rounds_to`. It refuses an unknown
// operation and dtypes that it is not defined for.
MapRecipe binary_recipe(Isa isa, tsr_binary_op op, DType a, DType b);

// The dtype that a plain scalar takes on in op(tensor, scalar).
DType scalar_operand_dtype(tsr_binary_op op, DType tensor, DType scalar);

Ref<Tensor> unary(Context& context, tsr_unary_op op, const View& x);
void unary_into(Context& context, tsr_unary_op op, const View& x, Tensor& result);

Ref<Tensor> binary(Context& context, tsr_binary_op op, const View& a, const View& b);
void binary_into(Context& context, tsr_binary_op op, const View& a, const View& b, Tensor& result);

// Which backend binary_into would use or, without a result, binary.
tsr_backend binary_backend(Context& context, tsr_binary_op op, const View& a, const View& b,
                           const Tensor* result);

}  // namespace tensor
