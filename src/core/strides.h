#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "core/layout.h"

namespace tensor {

// The strides of a packed row-major shape, for calls too short to afford a Layout's copies.
class RowMajorStrides {
 public:
  explicit RowMajorStrides(Extents shape) : rank_(shape.size()) {
    int64_t stride = 1;
    for (size_t axis = shape.size(); axis-- > 0; stride *= std::max<int64_t>(shape[axis], 1)) {
      strides_[axis] = stride;
    }
  }

  operator Extents() const { return {strides_.data(), rank_}; }

 private:
  size_t rank_;
  std::array<int64_t, kMaxRank> strides_;
};

}  // namespace tensor
