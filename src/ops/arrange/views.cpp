#include "base/error.h"
#include "ops/arrange/arrange.h"

namespace tensor {
namespace {

void reverse(Layout& x, size_t axis) {
  // An empty tensor may have no memory to point into.
  if (View(x).size() > 0) x.data += (x.shape[axis] - 1) * x.strides[axis] * size_of(x.dtype);
  x.strides[axis] = -x.strides[axis];
}

}  // namespace

Layout reversed(const View& x, size_t axis) {
  Layout layout(x);
  reverse(layout, axis);
  return layout;
}

Ref<Tensor> flip(const Tensor& x, AxisList axes) {
  const AxisSet chosen = checked_axes(axes, x.rank());
  Layout flipped(x);
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (chosen[axis]) reverse(flipped, axis);
  }
  return x.view(flipped);
}

Ref<Tensor> sliding_window_view(const Tensor& x, int64_t axis, int64_t length) {
  const size_t along = checked_axis(axis, x.rank());
  require_rank_fits(static_cast<int64_t>(x.rank()) + 1);
  if (length < 0) fail(TSR_INVALID_ARGUMENT, "window length ", length, " is negative");
  if (length > x.shape[along]) {
    fail(TSR_SHAPE_MISMATCH, "a window of ", length, " is longer than axis ", along, " of ",
         x.shape);
  }
  Layout windows(x);
  windows.shape[along] = checked_add(x.shape[along] - length, 1);
  windows.add_axis(length, x.strides[along]);
  checked_byte_count(x.dtype, windows.shape);
  return x.view(windows, Access::read_only);
}

}  // namespace tensor
