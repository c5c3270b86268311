#pragma once

#include <algorithm>
#include <cstdint>

#include "core/layout.h"

namespace tensor {

// The addresses between a view's lowest byte and just past its highest.
struct Footprint {
  uintptr_t begin;
  uintptr_t end;
};

inline Footprint footprint(const View& x) {
  const auto start = reinterpret_cast<uintptr_t>(x.data);
  Footprint bytes{start, start + x.element_size()};
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (x.shape[axis] == 0) return {0, 0};
    const int64_t reach = (x.shape[axis] - 1) * x.strides[axis] * x.element_size();
    bytes.begin += std::min<int64_t>(reach, 0);
    bytes.end += std::max<int64_t>(reach, 0);
  }
  return bytes;
}

// True of the real and imaginary parts of one tensor, or of two of its columns.
bool interleaved(const View& a, const View& b);

// Whether two views may have a byte in common. False is certain.
inline bool may_overlap(const View& a, const View& b) {
  const Footprint first = footprint(a);
  const Footprint second = footprint(b);
  return first.begin < second.end && second.begin < first.end && !interleaved(a, b);
}

// Whether `operand`, broadcast to the shape of `result`, has each element exactly where `result`
// has.
bool aliases_exactly(const View& operand, const View& result);

// Whether two indices name the same address. A layout too tangled to decide quickly counts as one.
bool overlaps_itself(const View& x);

}  // namespace tensor
