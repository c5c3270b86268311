#include "sparse/locator.h"

#include <cstdlib>
#include <limits>
#include <utility>

#include "kernels/sparse/indexed.h"

namespace tensor {

using kernels::Scattered;

Locator::Locator(Isa isa, const Pattern& pattern, const View& dense, const uint32_t* offsets)
    : isa_(isa),
      pattern_(pattern),
      dense_(dense),
      listed_(offsets != nullptr ? offsets : pattern.positions()) {
  if (offsets != nullptr) {
    route_ = Route::listed;
    return;
  }
  if (pattern.positions() == nullptr || pattern.count() == 0 || !try_narrow_offsets()) return;
  weigh_axes();
  const bool is_row_major = first_ == 0 && slope_ == 1 && quotients_.empty();
  route_ = is_row_major ? Route::listed : Route::from_positions;
}

// Whether 32 bits reach from the view's lowest element to its highest.
bool Locator::try_narrow_offsets() {
  int64_t span = 0;
  int64_t first = 0;
  for (size_t axis = 0; axis < dense_.rank(); ++axis) {
    const int64_t reach = (dense_.shape[axis] - 1) * dense_.strides[axis];
    span += std::abs(reach);
    first -= std::min<int64_t>(reach, 0);
  }
  first_ = static_cast<uint32_t>(first);
  return span <= std::numeric_limits<uint32_t>::max();
}

// With q the position divided by the cells inside an axis, the coordinate along that axis is q less
// its length times the next axis's q. So an offset is a weighted sum of these quotients, and the
// weight is 0 wherever the view steps evenly from one axis into the next. Terms wrap; sums do not.
void Locator::weigh_axes() {
  const Extents shape = pattern_.shape();
  int64_t cells_inside = 1;
  uint32_t even_stride = 0;
  for (size_t axis = shape.size(); axis-- > 0; cells_inside *= shape[axis]) {
    if (shape[axis] == 1) continue;
    const auto stride = static_cast<uint32_t>(broadcast_stride(dense_, axis, shape.size()));
    if (cells_inside == 1) {
      slope_ = stride;
    } else if (stride != even_stride) {
      quotients_.push_back(kernels::WeightedQuotient::of(cells_inside, stride - even_stride));
    }
    even_stride = stride * static_cast<uint32_t>(shape[axis]);
  }
}

void Locator::offsets_from_indices(Range entries, int64_t* offsets) const {
  const size_t rank = pattern_.shape().size();
  const int64_t* indices = pattern_.index(entries.begin).data();
  const int64_t count = entries.size();
  bool is_first = true;
  for (size_t axis = 0; axis < rank; ++axis) {
    const int64_t stride = broadcast_stride(dense_, axis, rank);
    if (stride == 0) continue;
    const int64_t* coordinates = indices + axis;
    if (std::exchange(is_first, false)) {
#pragma GCC unroll 4
      for (int64_t i = 0; i < count; ++i) offsets[i] = coordinates[i * rank] * stride;
    } else {
#pragma GCC unroll 4
      for (int64_t i = 0; i < count; ++i) offsets[i] += coordinates[i * rank] * stride;
    }
  }
  if (is_first) std::fill_n(offsets, count, 0);
}

template <class Use>
void Locator::locate(Range entries, std::byte* scratch, const Use& use) const {
  const int64_t count = entries.size();
  if (route_ == Route::from_indices) {
    auto* offsets = reinterpret_cast<int64_t*>(scratch);
    offsets_from_indices(entries, offsets);
    return use(Scattered<int64_t>{dense_.data, offsets, count, count});
  }
  const uint32_t* positions = listed_ + entries.begin;
  if (route_ == Route::listed) {
    return use(
        Scattered<uint32_t>{dense_.data, positions, count, pattern_.count() - entries.begin});
  }
  auto* offsets = reinterpret_cast<uint32_t*>(scratch);
  kernels::quotient_sum_kernel(isa_)({first_, slope_, quotients_}, positions, count, offsets);
  use(Scattered<uint32_t>{dense_.data - first_ * dense_.element_size(), offsets, count, count});
}

void Locator::gather(Range entries, std::byte* scratch, std::byte* packed) const {
  locate(entries, scratch,
         [&](const auto& cells) { kernels::gather(dense_.dtype, cells, packed); });
}

void Locator::scatter_add(Range entries, std::byte* scratch, const std::byte* packed,
                          std::byte* excess) const {
  locate(entries, scratch, [&](const auto& cells) {
    if (excess == nullptr) return kernels::scatter_add(dense_.dtype, packed, cells);
    kernels::scatter_add_compensated(dense_.dtype, packed, cells, excess);
  });
}

}  // namespace tensor
