#pragma once

#include <tensor.h>

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/small_vector.h"
#include "core/dtype.h"

namespace tensor {

inline constexpr size_t kMaxRank = TSR_MAX_RANK;

// A shape or its strides: borrowed, and owned.
using Extents = std::span<const int64_t>;
using Dims = SmallVector<int64_t, kMaxRank>;

// A list of axes from the caller; none at all stands for TSR_ALL_AXES.
using AxisList = std::optional<std::span<const int32_t>>;
using AxisSet = std::bitset<kMaxRank>;

// Elements in memory that someone else owns. Strides count elements.
struct View {
  std::byte* data;
  DType dtype;
  Extents shape;
  Extents strides;

  size_t rank() const { return shape.size(); }
  int64_t element_size() const { return size_of(dtype); }

  int64_t size() const {
    int64_t product = 1;
    for (const int64_t length : shape) product *= length;
    return product;
  }

  // Row-major and without gaps.
  bool is_contiguous() const {
    int64_t expected = 1;
    bool packed = true;
    for (size_t axis = rank(); axis-- > 0; expected *= shape[axis]) {
      packed &= shape[axis] == 1 || strides[axis] == expected;
    }
    return packed || expected == 0;
  }

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data);
  }
};

// A view under construction, which holds its own shape and strides.
struct Layout {
  Layout(std::byte* start, DType type) : data(start), dtype(type) {}
  explicit Layout(const View& view)
      : data(view.data), dtype(view.dtype), shape(view.shape), strides(view.strides) {}

  static Layout row_major(const void* data, DType dtype, Extents shape);

  operator View() const { return {data, dtype, shape, strides}; }

  void add_axis(int64_t length, int64_t stride) {
    shape.push_back(length);
    strides.push_back(stride);
  }

  std::byte* data;
  DType dtype;
  Dims shape;
  Dims strides;
};

inline bool same_extents(Extents a, Extents b) {
  if (a.size() != b.size()) return false;
  // Not std::equal: calling memcmp costs more than comparing a few lengths.
  for (size_t axis = 0; axis < a.size(); ++axis) {
    if (a[axis] != b[axis]) return false;
  }
  return true;
}

void require_rank_fits(int64_t rank);
void require_no_negative_length(Extents shape);

// The bytes in a row-major tensor. It refuses a shape whose strides in bytes would overflow, even
// an empty one, so that arithmetic on any existing tensor's shape needs no further checks.
int64_t checked_byte_count(DType dtype, Extents shape);

// Turns a negative axis into its position, and refuses one out of range.
size_t checked_axis(int64_t axis, size_t rank);

// Also refuses repeats.
AxisSet checked_axes(AxisList axes, size_t rank);

// The shape that both broadcast to, or TSR_SHAPE_MISMATCH.
Dims broadcast_shapes(Extents a, Extents b);
bool broadcasts_to(Extents shape, Extents target);

// The stride of x along an axis of a shape of rank `rank` that it broadcasts to.
inline int64_t broadcast_stride(const View& x, size_t axis, size_t rank) {
  const size_t missing = rank - x.rank();
  return axis < missing || x.shape[axis - missing] == 1 ? 0 : x.strides[axis - missing];
}

// x with length 1 along the axes on which it is broadcast.
Layout stored_part(const View& x);

// x with zero strides along the axes that broadcasting it to `shape` adds or stretches.
Layout broadcast_layout(const View& x, Extents shape);

}  // namespace tensor
