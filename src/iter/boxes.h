#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "core/layout.h"

namespace tensor {

// Covers a range of row-major positions with the fewest boxes, at most two for each axis, and calls
// visit(box, its first position) on each. x has at least one axis.
template <class Visit>
void for_each_box(const View& x, Range positions, const Visit& visit) {
  for (int64_t position = positions.begin; position < positions.end;) {
    // The box is whole along the axes after `axis`, and has one index of those before it.
    size_t axis = x.rank() - 1;
    int64_t inner = 1;
    while (axis > 0 && position % (inner * x.shape[axis]) == 0 &&
           inner * x.shape[axis] <= positions.end - position) {
      inner *= x.shape[axis--];
    }
    Layout box(View{x.data, x.dtype, x.shape.subspan(axis), x.strides.subspan(axis)});
    int64_t index = position / inner;
    box.shape[0] =
        std::min(x.shape[axis] - index % x.shape[axis], (positions.end - position) / inner);
    for (size_t outer = axis + 1; outer-- > 0; index /= x.shape[outer]) {
      box.data += index % x.shape[outer] * x.strides[outer] * x.element_size();
    }
    visit(box, position);
    position += box.shape[0] * inner;
  }
}

}  // namespace tensor
