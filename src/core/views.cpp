#include "core/views.h"

#include <algorithm>

#include "base/error.h"
#include "core/strides.h"

namespace tensor {
namespace {

Layout real_parts(const View& x) {
  Layout parts(x.data, component_of(x.dtype));
  for (size_t axis = 0; axis < x.rank(); ++axis) parts.add_axis(x.shape[axis], x.strides[axis] * 2);
  return parts;
}

// An empty tensor may have no memory to point into.
std::byte* advanced(const View& x, int64_t bytes) {
  return x.size() == 0 ? x.data : x.data + bytes;
}

int64_t clamp_bound(int64_t bound, int64_t length, int64_t step) {
  if (bound < 0) bound += length;
  return step > 0 ? std::clamp<int64_t>(bound, 0, length)
                  : std::clamp<int64_t>(bound, -1, length - 1);
}

}  // namespace

Ref<Tensor> view_as_real(const Tensor& x) {
  if (!is_complex(x.dtype)) fail(TSR_UNSUPPORTED_DTYPE, "needs a complex tensor, not ", x.dtype);
  require_rank_fits(static_cast<int64_t>(x.rank()) + 1);
  Layout pairs = real_parts(x);
  pairs.add_axis(2, 1);
  return x.view(pairs);
}

Ref<Tensor> view_as_complex(const Tensor& x) {
  if (x.dtype != DType::float32 && x.dtype != DType::float64) {
    fail(TSR_UNSUPPORTED_DTYPE, "needs float32 or float64, not ", x.dtype);
  }
  if (x.rank() == 0 || x.shape.back() != 2) {
    fail(TSR_SHAPE_MISMATCH, "needs a last axis of length 2, but the shape is ", x.shape);
  }
  const bool is_empty = x.size() == 0;
  if (x.strides.back() != 1 && !is_empty) {
    fail(TSR_INVALID_ARGUMENT, "needs a last axis of stride 1, but the strides are ", x.strides,
         "; copy the tensor first");
  }
  Layout numbers(x.data, x.dtype == DType::float32 ? DType::complex64 : DType::complex128);
  for (size_t axis = 0; axis + 1 < x.rank(); ++axis) {
    if (x.strides[axis] % 2 != 0 && x.shape[axis] > 1 && !is_empty) {
      fail(TSR_INVALID_ARGUMENT, "needs an even stride on axis ", axis, ", but the strides are ",
           x.strides, "; copy the tensor first");
    }
    numbers.add_axis(x.shape[axis], x.strides[axis] / 2);
  }
  return x.view(numbers);
}

Ref<Tensor> real(const Tensor& x) {
  return is_complex(x.dtype) ? x.view(real_parts(x)) : x.view(x);
}

Ref<Tensor> imag(const Tensor& x) {
  if (!is_complex(x.dtype)) {
    static constexpr int64_t kZero = 0;
    const Layout zero = Layout::row_major(&kZero, x.dtype, {});
    return x.view(broadcast_layout(zero, x.shape), Access::read_only);
  }
  Layout parts = real_parts(x);
  parts.data = advanced(x, size_of(parts.dtype));
  return x.view(parts);
}

Ref<Tensor> slice(const Tensor& x, int64_t axis, int64_t start, int64_t stop, int64_t step) {
  const size_t along = checked_axis(axis, x.rank());
  if (step == 0) fail(TSR_INVALID_ARGUMENT, "step is 0");
  const int64_t first = clamp_bound(start, x.shape[along], step);
  const int64_t span = clamp_bound(stop, x.shape[along], step) - first;
  const int64_t direction = step > 0 ? 1 : -1;
  int64_t count = std::max<int64_t>(span * direction, 0);
  if (count > 0 && step != direction) count = (span - direction) / step + 1;

  const int64_t stride = x.strides[along];
  if (count == 0 || x.size() == 0) return x.view_along(along, x.data, count, stride);
  return x.view_along(along, x.data + first * stride * x.element_size(), count,
                      count > 1 ? stride * step : stride);
}

Ref<Tensor> select(const Tensor& x, int64_t axis, int64_t index) {
  const size_t along = checked_axis(axis, x.rank());
  const int64_t length = x.shape[along];
  if (index < -length || index >= length) {
    fail(TSR_OUT_OF_RANGE, "index ", index, " is out of range for axis ", along, " of ", x.shape);
  }
  Layout part(x);
  part.shape.take(along);
  const int64_t stride = part.strides.take(along);
  if (x.size() > 0) part.data += (index < 0 ? index + length : index) * stride * x.element_size();
  return x.view(part);
}

Ref<Tensor> permute(const Tensor& x, AxisList axes) {
  if (axes && checked_axes(axes, x.rank()).count() != x.rank()) {
    fail(TSR_INVALID_ARGUMENT, "names ", axes->size(), " axes, but the shape is ", x.shape);
  }
  Layout permuted(x.data, x.dtype);
  for (size_t place = 0; place < x.rank(); ++place) {
    const size_t axis = axes ? checked_axis((*axes)[place], x.rank()) : x.rank() - 1 - place;
    permuted.add_axis(x.shape[axis], x.strides[axis]);
  }
  return x.view(permuted);
}

Ref<Tensor> broadcast_to(const Tensor& x, Extents shape) {
  checked_byte_count(x.dtype, shape);
  if (!broadcasts_to(x.shape, shape)) {
    fail(TSR_SHAPE_MISMATCH, "shape ", x.shape, " does not broadcast to ", shape);
  }
  return x.view(broadcast_layout(x, shape), Access::read_only);
}

Ref<Tensor> squeeze(const Tensor& x, AxisList axes) {
  const AxisSet chosen = checked_axes(axes, x.rank());
  Layout squeezed(x.data, x.dtype);
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (chosen[axis] && x.shape[axis] == 1) continue;
    if (chosen[axis] && axes) {
      fail(TSR_SHAPE_MISMATCH, "axis ", axis, " of ", x.shape, " does not have length 1");
    }
    squeezed.add_axis(x.shape[axis], x.strides[axis]);
  }
  return x.view(squeezed);
}

Ref<Tensor> unsqueeze(const Tensor& x, int64_t axis) {
  require_rank_fits(static_cast<int64_t>(x.rank()) + 1);
  const size_t place = checked_axis(axis, x.rank() + 1);
  Layout expanded(x);
  expanded.shape.insert(place, 1);
  expanded.strides.insert(place, 1);
  return x.view(expanded);
}

Dims resolve_shape(const View& x, Extents shape) {
  Dims resolved;
  int64_t* unknown = nullptr;
  for (const int64_t length : shape) {
    if (length < -1 || (length == -1 && unknown != nullptr)) {
      fail(TSR_INVALID_ARGUMENT, "shape ", shape, " may have one -1 and no other negative length");
    }
    if (length == -1) unknown = resolved.end();
    resolved.push_back(length == -1 ? 1 : length);
  }
  const bool infer = unknown != nullptr;
  const int64_t bytes = x.size() * x.element_size();
  const int64_t known = checked_byte_count(x.dtype, resolved);
  if (infer ? known == 0 || bytes % known != 0 : known != bytes) {
    fail(TSR_SHAPE_MISMATCH, "the ", x.size(), " elements of ", x.shape, " do not fill shape ",
         shape);
  }
  if (infer) *unknown = bytes / known;
  return resolved;
}

Ref<Tensor> try_view_as(const Tensor& x, Extents shape) {
  if (x.is_contiguous()) return x.view({x.data, x.dtype, shape, RowMajorStrides(shape)});
  Layout layout = Layout::row_major(x.data, x.dtype, shape);

  // From the last axis on, each new axis is cut from a run of evenly spaced old elements. A run is
  // extended over the next old axis when the new one does not divide it.
  size_t old_axis = x.rank();
  int64_t run = 1;
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    while (run % shape[axis] != 0) {
      const int64_t length = x.shape[--old_axis];
      if (length == 1) continue;
      if (run == 1) stride = x.strides[old_axis];
      if (x.strides[old_axis] != stride * run) return {};
      run *= length;
    }
    layout.strides[axis] = stride;
    run /= shape[axis];
    if (run > 1) stride *= shape[axis];
  }
  return x.view(layout);
}

}  // namespace tensor
