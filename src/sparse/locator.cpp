#include "sparse/locator.h"

#include <limits>

namespace tensor {

// With q the position divided by the cells inside an axis, the coordinate along that axis is q less
// its length times the next axis's q. So an offset is a weighted sum of these quotients, and the
// weight is 0 wherever the view steps evenly from one axis into the next.
Locator::Locator(const Pattern& pattern, const View& dense) : pattern_(pattern), dense_(dense) {
  if (pattern.positions() == nullptr || pattern.count() == 0) return;
  const Extents shape = pattern.shape();
  uint64_t cells_inside = 1;
  uint64_t even_stride = 0;
  for (size_t axis = shape.size(); axis-- > 0; cells_inside *= shape[axis]) {
    if (shape[axis] == 1) continue;
    const uint64_t stride = broadcast_stride(dense, axis, shape.size());
    if (cells_inside == 1) {
      position_weight_ = stride;
    } else if (stride != even_stride) {
      // Rounded up, a 64-bit reciprocal divides every 32-bit number exactly.
      const uint64_t reciprocal = std::numeric_limits<uint64_t>::max() / cells_inside + 1;
      quotients_.push_back({reciprocal, stride - even_stride});
    }
    even_stride = stride * shape[axis];
  }
}

void Locator::locate(Range entries, int64_t* offsets) const {
  if (pattern_.positions() != nullptr) {
    locate_by_position(entries, offsets);
  } else {
    locate_by_index(entries, offsets);
  }
}

// Unsigned, because terms may wrap although their sum does not.
void Locator::locate_by_position(Range entries, int64_t* offsets) const {
  const uint32_t* positions = pattern_.positions() + entries.begin;
  auto* sums = reinterpret_cast<uint64_t*>(offsets);
  const uint64_t weight = position_weight_;
  for (int64_t i = 0; i < entries.size(); ++i) sums[i] = positions[i] * weight;
  for (const Quotient term : quotients_) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < entries.size(); ++i) {
      const __uint128_t product = static_cast<__uint128_t>(term.reciprocal) * positions[i];
      sums[i] += static_cast<uint64_t>(product >> 64) * term.weight;
    }
  }
}

void Locator::locate_by_index(Range entries, int64_t* offsets) const {
  const size_t rank = pattern_.shape().size();
  const int64_t* indices = pattern_.index(entries.begin).data();
  std::fill_n(offsets, entries.size(), 0);
  for (size_t axis = 0; axis < rank; ++axis) {
    const int64_t stride = broadcast_stride(dense_, axis, rank);
    if (stride == 0) continue;
    for (int64_t i = 0; i < entries.size(); ++i) offsets[i] += indices[i * rank + axis] * stride;
  }
}

}  // namespace tensor
