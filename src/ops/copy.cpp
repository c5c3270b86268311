#include "ops/copy.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "core/views.h"
#include "iter/transfer.h"
#include "ops/number.h"
#include "ops/short_map.h"

namespace tensor {

Ref<Tensor> cast(Context& context, const View& x, DType dtype) {
  Ref<Tensor> result = Tensor::empty(context.heap(), dtype, x.shape);
  transfer(context, x, *result);
  return result;
}

Ref<Tensor> copy(Context& context, const View& x) { return cast(context, x, x.dtype); }

View assignable_to(View values, Extents shape) {
  const Extents given = values.shape;
  while (values.rank() > shape.size() && values.shape[0] == 1) {
    values.shape = values.shape.subspan(1);
    values.strides = values.strides.subspan(1);
  }
  if (!broadcasts_to(values.shape, shape)) {
    fail(TSR_SHAPE_MISMATCH, "values of shape ", given, " do not broadcast to shape ", shape);
  }
  return values;
}

void cast_into(Context& context, const Tensor& x, Tensor& result) {
  if (short_way::copy_into(x, result)) return;
  const Settled settled(context.isa(), x, result.dtype);
  const View source = assignable_to(*settled, result.shape);
  result.require_writable();
  transfer(context, *SafeOperand(context, source, result, SafeOperand::InPlace::safe), result);
}

void copy_into(Context& context, const Tensor& x, Tensor& result) {
  require_assignable(x, result.dtype);
  cast_into(context, x, result);
}

Ref<Tensor> reshape(Context& context, const Tensor& x, Extents shape, uint32_t flags) {
  require_known_flags(flags, TSR_NO_COPY);
  const Dims resolved = resolve_shape(x, shape);
  if (Ref<Tensor> view = try_view_as(x, resolved)) return view;
  if ((flags & TSR_NO_COPY) != 0) {
    fail(TSR_INVALID_ARGUMENT, "shape ", x.shape, " with strides ", x.strides,
         " cannot be viewed as ", resolved, " without a copy");
  }
  // Not at the C boundary, where it would cost views a tenth of their time.
  const DefaultFloatMode mode;
  Ref<Tensor> result = Tensor::empty(context.heap(), x.dtype, resolved);
  transfer(context, x, Layout::row_major(result->data, x.dtype, x.shape));
  return result;
}

Ref<Tensor> snapshot(Context& context, const View& x, DType dtype) {
  const Layout stored = stored_part(x);
  Ref<Tensor> values = cast(context, stored, dtype);
  return same_extents(stored.shape, x.shape) ? values
                                             : values->view(broadcast_layout(*values, x.shape));
}

void SafeOperand::protect(Context& context, const View& result, InPlace in_place) {
  if (in_place == InPlace::safe && aliases_exactly(view_, result)) return;
  const Unreported light_pass(context);
  snapshot_ = snapshot(context, view_, view_.dtype);
  view_ = *snapshot_;
}

}  // namespace tensor
