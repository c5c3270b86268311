#include "ops/elementwise.h"

#include <array>

#include "base/error.h"
#include "core/promotion.h"
#include "iter/cost.h"
#include "kernels/operations.h"
#include "onednn/backend.h"
#include "ops/copy.h"

namespace tensor {
namespace {

using kernels::Typing;

struct Operation {
  const char* name;
  Typing typing;
  int cost;
};

#define TENSOR_DESCRIBE(code, name, Op, typing, cost) \
  case code:                                          \
    return {name, Typing::typing, cost};

Operation unary_operation(tsr_unary_op op) {
  switch (op) {
    TENSOR_UNARY_OPS(TENSOR_DESCRIBE)
    default:
      fail(TSR_INVALID_ARGUMENT, "unknown unary operation ", op);
  }
}

Operation binary_operation(tsr_binary_op op) {
  switch (op) {
    TENSOR_BINARY_OPS(TENSOR_DESCRIBE)
    default:
      fail(TSR_INVALID_ARGUMENT, "unknown binary operation ", op);
  }
}

#undef TENSOR_DESCRIBE

// The dtype that NumPy casts the operands to.
DType operand_dtype(Typing typing, DType common) {
  if (is_inexact(common)) return common;
  if (typing == Typing::floating) return promote(common, DType::float16);
  if (typing == Typing::quotient) return DType::float64;
  return typing == Typing::numeric && common == DType::boolean ? DType::int8 : common;
}

template <class FindKernels>
MapRecipe make_recipe(Isa isa, int32_t op, Operation operation, DType common, FindKernels find) {
  const DType operands = operand_dtype(operation.typing, common);
  const DType answer = operation.typing == Typing::magnitude ? component_of(operands) : operands;
  const MapRecipe recipe{find(isa, op, computed_as(operands)), computed_as(operands),
                         computed_as(answer), answer, operation.cost * kNanosecondsPerByte};
  if (recipe.kernels[0] == nullptr) {
    fail(TSR_UNSUPPORTED_DTYPE, operation.name, " is not defined for ", common);
  }
  return recipe;
}

MapRecipe unary_recipe(Isa isa, tsr_unary_op op, DType x) {
  return make_recipe(isa, op, unary_operation(op), x, kernels::unary_kernels);
}

void require_result(const Tensor& result, Extents shape, const MapRecipe& recipe) {
  result.require_writable(shape);
  require_castable(recipe.rounds_to, result.dtype);
}

void run_binary(Context& context, tsr_binary_op op, const MapRecipe& recipe, const View& a,
                const View& b, const View& result) {
  if (onednn::try_binary(context, op, a, b, result)) return;
  map_elements(context, recipe, std::array{&a, &b}, result);
}

}  // namespace

MapRecipe binary_recipe(Isa isa, tsr_binary_op op, DType a, DType b) {
  return make_recipe(isa, op, binary_operation(op), promote(a, b), kernels::binary_kernels);
}

DType scalar_operand_dtype(tsr_binary_op op, DType tensor, DType scalar) {
  return operand_dtype(binary_operation(op).typing, promote_with_scalar(tensor, scalar));
}

Ref<Tensor> unary(Context& context, tsr_unary_op op, const View& x) {
  const MapRecipe recipe = unary_recipe(context.isa(), op, x.dtype);
  Ref<Tensor> result = Tensor::empty(context.heap(), recipe.rounds_to, x.shape);
  map_elements(context, recipe, std::array{&x}, *result);
  return result;
}

void unary_into(Context& context, tsr_unary_op op, const View& x, Tensor& result) {
  const MapRecipe recipe = unary_recipe(context.isa(), op, x.dtype);
  require_result(result, x.shape, recipe);
  const SafeOperand input(context, x, result, SafeOperand::InPlace::safe);
  map_elements(context, recipe, std::array{&*input}, result);
}

Ref<Tensor> binary(Context& context, tsr_binary_op op, const View& a, const View& b) {
  const MapRecipe recipe = binary_recipe(context.isa(), op, a.dtype, b.dtype);
  Ref<Tensor> result =
      Tensor::empty(context.heap(), recipe.rounds_to, broadcast_shapes(a.shape, b.shape));
  run_binary(context, op, recipe, a, b, *result);
  return result;
}

void binary_into(Context& context, tsr_binary_op op, const View& a, const View& b, Tensor& result) {
  const MapRecipe recipe = binary_recipe(context.isa(), op, a.dtype, b.dtype);
  require_result(result, broadcast_shapes(a.shape, b.shape), recipe);
  const SafeOperand left(context, a, result, SafeOperand::InPlace::safe);
  const SafeOperand right(context, b, result, SafeOperand::InPlace::safe);
  run_binary(context, op, recipe, *left, *right, result);
}

tsr_backend binary_backend(Context& context, tsr_binary_op op, const View& a, const View& b,
                           const Tensor* result) {
  const MapRecipe recipe = binary_recipe(context.isa(), op, a.dtype, b.dtype);
  const Dims shape = broadcast_shapes(a.shape, b.shape);
  if (result != nullptr) require_result(*result, shape, recipe);
  checked_byte_count(recipe.rounds_to, shape);
  const Layout fresh = Layout::row_major(nullptr, recipe.rounds_to, shape);
  const View target = result != nullptr ? View(*result) : View(fresh);
  return onednn::takes_binary(context, op, a, b, target) ? TSR_BACKEND_ONEDNN
                                                         : TSR_BACKEND_BUILT_IN;
}

}  // namespace tensor
