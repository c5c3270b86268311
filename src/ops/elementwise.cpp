#include "ops/elementwise.h"

#include <array>

#include "base/error.h"
#include "core/promotion.h"
#include "onednn/backend.h"
#include "ops/copy.h"
#include "ops/short_map.h"

namespace tensor {
namespace {

using onednn::Destination;

// The shape of most calls is that of their first operand, and then none has to be built.
bool has_first_shape(const View& a, const View& b) {
  return b.rank() == 0 || same_extents(a.shape, b.shape);
}

void run_binary(Context& context, tsr_binary_op op, const MapRecipe& recipe, const View& a,
                const View& b, const View& result, Destination destination) {
  if (onednn::try_binary(context, op, a, b, result, destination)) return;
  map_elements(context, recipe, std::array{&a, &b}, result);
}

Ref<Tensor> apply_unary(Context& context, const MapRecipe& recipe, const View& x) {
  Ref<Tensor> result = Tensor::empty(context.heap(), recipe.rounds_to, x.shape);
  map_elements(context, recipe, std::array{&x}, *result);
  return result;
}

void apply_unary_into(Context& context, const MapRecipe& recipe, const View& x, Tensor& result) {
  require_map_result(result, x.shape, recipe);
  const SafeOperand input(context, x, result, SafeOperand::InPlace::safe);
  map_elements(context, recipe, std::array{&*input}, result);
}

Ref<Tensor> apply_binary(Context& context, tsr_binary_op op, const MapRecipe& recipe, const View& a,
                         const View& b) {
  Ref<Tensor> result =
      Tensor::empty(context.heap(), recipe.rounds_to,
                    has_first_shape(a, b) ? a.shape : Extents(broadcast_shapes(a.shape, b.shape)));
  run_binary(context, op, recipe, a, b, *result, Destination::allocated);
  return result;
}

void apply_binary_into(Context& context, tsr_binary_op op, const MapRecipe& recipe, const View& a,
                       const View& b, Tensor& result) {
  require_map_result(result,
                     has_first_shape(a, b) ? a.shape : Extents(broadcast_shapes(a.shape, b.shape)),
                     recipe);
  const SafeOperand left(context, a, result, SafeOperand::InPlace::safe);
  const SafeOperand right(context, b, result, SafeOperand::InPlace::safe);
  run_binary(context, op, recipe, *left, *right, result, Destination::given);
}

ResolvedMap resolve(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b) {
  return resolve_binary(context.isa(), op, operand_of(a), operand_of(b));
}

// The two sides of op(x, scalar), with the scalar as a tensor of rank 0.
class Sides {
 public:
  Sides(Isa isa, tsr_binary_op op, const View& x, Scalar scalar, uint32_t flags)
      : x_(x),
        scalar_first_((flags & TSR_SCALAR_FIRST) != 0),
        map_(scalar_first_ ? resolve_binary(isa, op, {scalar.dtype, scalar.value}, {x.dtype})
                           : resolve_binary(isa, op, {x.dtype}, {scalar.dtype, scalar.value})),
        scalar_(map_.number(scalar_first_ ? 0 : 1)) {
    require_known_flags(flags, TSR_SCALAR_FIRST);
  }

  const MapRecipe& recipe() const { return map_.recipe; }
  const View& left() const { return scalar_first_ ? scalar_ : x_; }
  const View& right() const { return scalar_first_ ? x_ : scalar_; }

 private:
  const View& x_;
  bool scalar_first_;
  ResolvedMap map_;
  View scalar_;
};

}  // namespace

void require_map_result(const Tensor& result, Extents shape, const MapRecipe& recipe) {
  result.require_writable(shape);
  require_castable(recipe.rounds_to, result.dtype);
}

Ref<Tensor> unary(Context& context, tsr_unary_op op, const Tensor& x) {
  if (Ref<Tensor> result = short_way::unary(context, op, x)) return result;
  if (!x.is_number()) return apply_unary(context, unary_recipe(context.isa(), op, x.dtype), x);
  const ResolvedMap map = resolve_unary(context.isa(), op, operand_of(x));
  return apply_unary(context, map.recipe, map.number(0));
}

void unary_into(Context& context, tsr_unary_op op, const Tensor& x, Tensor& result) {
  if (short_way::unary_into(context, op, x, result)) return;
  if (!x.is_number())
    return apply_unary_into(context, unary_recipe(context.isa(), op, x.dtype), x, result);
  const ResolvedMap map = resolve_unary(context.isa(), op, operand_of(x));
  apply_unary_into(context, map.recipe, map.number(0), result);
}

Ref<Tensor> binary(Context& context, tsr_binary_op op, const View& a, const View& b) {
  return apply_binary(context, op, binary_recipe(context.isa(), op, a.dtype, b.dtype), a, b);
}

Ref<Tensor> binary(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b) {
  if (!a.is_number() && !b.is_number()) return binary(context, op, static_cast<const View&>(a), b);
  const ResolvedMap map = resolve(context, op, a, b);
  return apply_binary(context, op, map.recipe, map.input(0, a), map.input(1, b));
}

void binary_into(Context& context, tsr_binary_op op, const View& a, const View& b, Tensor& result) {
  apply_binary_into(context, op, binary_recipe(context.isa(), op, a.dtype, b.dtype), a, b, result);
}

void binary_into(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b,
                 Tensor& result) {
  if (!a.is_number() && !b.is_number()) {
    return binary_into(context, op, static_cast<const View&>(a), b, result);
  }
  const ResolvedMap map = resolve(context, op, a, b);
  apply_binary_into(context, op, map.recipe, map.input(0, a), map.input(1, b), result);
}

Ref<Tensor> binary_scalar(Context& context, tsr_binary_op op, const Tensor& x, Scalar scalar,
                          uint32_t flags) {
  if (Ref<Tensor> result = short_way::binary_scalar(context, op, x, scalar, flags)) return result;
  const Sides sides(context.isa(), op, x, scalar, flags);
  return apply_binary(context, op, sides.recipe(), sides.left(), sides.right());
}

void binary_scalar_into(Context& context, tsr_binary_op op, const Tensor& x, Scalar scalar,
                        uint32_t flags, Tensor& result) {
  if (short_way::binary_scalar_into(context, op, x, scalar, flags, result)) return;
  const Sides sides(context.isa(), op, x, scalar, flags);
  apply_binary_into(context, op, sides.recipe(), sides.left(), sides.right(), result);
}

tsr_backend binary_backend(Context& context, tsr_binary_op op, const Tensor& a, const Tensor& b,
                           const Tensor* result) {
  const ResolvedMap map = resolve(context, op, a, b);
  const DType answer = map.recipe.rounds_to;
  const Dims shape = broadcast_shapes(a.shape, b.shape);
  if (result != nullptr) require_map_result(*result, shape, map.recipe);
  checked_byte_count(answer, shape);
  const Layout fresh = Layout::row_major(nullptr, answer, shape);
  const View target = result != nullptr ? View(*result) : View(fresh);
  const Destination destination = result != nullptr ? Destination::given : Destination::allocated;
  return onednn::takes_binary(context, op, map.input(0, a), map.input(1, b), target, destination)
             ? TSR_BACKEND_ONEDNN
             : TSR_BACKEND_BUILT_IN;
}

}  // namespace tensor
