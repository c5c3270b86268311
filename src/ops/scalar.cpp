#include "ops/scalar.h"

#include "base/error.h"
#include "ops/elementwise.h"

namespace tensor {
namespace {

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

Ref<Tensor> binary_scalar(Context& context, tsr_binary_op op, const View& x, Scalar scalar,
                          uint32_t flags) {
  const Sides sides(context.isa(), op, x, scalar, flags);
  return apply_binary(context, op, sides.recipe(), sides.left(), sides.right());
}

void binary_scalar_into(Context& context, tsr_binary_op op, const View& x, Scalar scalar,
                        uint32_t flags, Tensor& result) {
  const Sides sides(context.isa(), op, x, scalar, flags);
  apply_binary_into(context, op, sides.recipe(), sides.left(), sides.right(), result);
}

}  // namespace tensor
