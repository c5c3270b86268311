#include "core/layout.h"

#include "base/error.h"
#include "core/strides.h"

namespace tensor {

Layout Layout::row_major(const void* data, DType dtype, Extents shape) {
  return Layout(
      View{static_cast<std::byte*>(const_cast<void*>(data)), dtype, shape, RowMajorStrides(shape)});
}

void require_rank_fits(int64_t rank) {
  if (rank < 0) fail(TSR_INVALID_ARGUMENT, "rank ", rank, " is negative");
  if (rank > TSR_MAX_RANK) {
    fail(TSR_LIMIT_EXCEEDED, "rank ", rank, " is more than the limit of ", kMaxRank);
  }
}

void require_no_negative_length(Extents shape) {
  for (const int64_t length : shape) {
    if (length < 0) fail(TSR_INVALID_ARGUMENT, "shape ", shape, " has a negative length");
  }
}

int64_t checked_byte_count(DType dtype, Extents shape) {
  int64_t bytes = size_of(dtype);
  bool empty = false;
  for (const int64_t length : shape) {
    if (length <= 0) {
      require_no_negative_length(shape);
      empty = true;
    } else if (__builtin_mul_overflow(bytes, length, &bytes)) {
      fail(TSR_LIMIT_EXCEEDED, "shape ", shape, " of ", dtype, " is more than 2^63 bytes");
    }
  }
  return empty ? 0 : bytes;
}

size_t checked_axis(int64_t axis, size_t rank) {
  const auto count = static_cast<int64_t>(rank);
  if (axis < -count || axis >= count) {
    fail(TSR_OUT_OF_RANGE, "axis ", axis, " is out of range for rank ", rank);
  }
  return static_cast<size_t>(axis < 0 ? axis + count : axis);
}

AxisSet checked_axes(AxisList axes, size_t rank) {
  if (!axes) return {(uint64_t{1} << rank) - 1};
  AxisSet chosen;
  for (const int32_t given : *axes) {
    const size_t axis = checked_axis(given, rank);
    if (chosen[axis]) fail(TSR_INVALID_ARGUMENT, "axis ", axis, " is named twice");
    chosen[axis] = true;
  }
  return chosen;
}

Dims broadcast_shapes(Extents a, Extents b) {
  const Extents shorter = a.size() < b.size() ? a : b;
  Dims shape(a.size() < b.size() ? b : a);
  int64_t* length = shape.end() - shorter.size();
  for (const int64_t other : shorter) {
    if (*length == 1) *length = other;
    if (*length != other && other != 1) {
      fail(TSR_SHAPE_MISMATCH, "shapes ", a, " and ", b, " do not broadcast: lengths ", *length,
           " and ", other, " differ and neither is 1");
    }
    ++length;
  }
  return shape;
}

bool broadcasts_to(Extents shape, Extents target) {
  return shape.size() <= target.size() &&
         std::equal(shape.rbegin(), shape.rend(), target.rbegin(),
                    [](int64_t length, int64_t wanted) { return length == wanted || length == 1; });
}

Layout stored_part(const View& x) {
  Layout stored(x);
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (x.strides[axis] == 0 && x.shape[axis] > 1) stored.shape[axis] = 1;
  }
  return stored;
}

Layout broadcast_layout(const View& x, Extents shape) {
  Layout layout(x.data, x.dtype);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    layout.add_axis(shape[axis], broadcast_stride(x, axis, shape.size()));
  }
  return layout;
}

}  // namespace tensor
