#include "ops/reduced_shape.h"

#include "base/error.h"
#include "iter/transfer.h"

namespace tensor {

ReducedShape::ReducedShape(const View& x, AxisList axes, uint32_t flags)
    : input_(x.shape),
      axes_(checked_axes(axes, x.rank())),
      keeps_axes_((flags & TSR_KEEP_DIMS) != 0) {
  require_known_flags(flags, TSR_KEEP_DIMS);
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (axes_[axis]) count_ *= x.shape[axis];
    if (!axes_[axis] || keeps_axes_) shape_.push_back(axes_[axis] ? 1 : x.shape[axis]);
  }
}

void ReducedShape::require_elements(const char* what) const {
  for (size_t axis = 0; axis < input_.size(); ++axis) {
    if (axes_[axis] && input_[axis] == 0)
      fail(TSR_INVALID_ARGUMENT, "axis ", axis, " of ", input_, " is empty, so it has no ", what);
  }
}

Layout ReducedShape::with_reduced_axes(const View& result) const {
  Layout layout(result);
  for (size_t axis = 0; axis < input_.size() && !keeps_axes_; ++axis) {
    if (!axes_[axis]) continue;
    layout.shape.insert(axis, 1);
    layout.strides.insert(axis, 0);
  }
  return layout;
}

void fill_with(Context& context, std::complex<double> answer, const View& result) {
  transfer(context, Layout::row_major(&answer, DType::complex128, {}), result);
}

}  // namespace tensor
