#include "iter/scaled_leaf.h"

#include <algorithm>
#include <array>

namespace tensor {
namespace {

template <class Real>
void copy_scaled(const Tile& from, const Tile& to, int64_t rows, double factor) {
  const auto multiplier = static_cast<Real>(factor);
  const int64_t length = to.row_step / static_cast<int64_t>(sizeof(Real));
  for (int64_t row = 0; row < rows; ++row) {
    const auto* values = reinterpret_cast<const Real*>(from.at(row, 0));
    auto* scaled = reinterpret_cast<Real*>(to.at(row, 0));
#pragma omp simd
    for (int64_t i = 0; i < length; ++i) scaled[i] = values[i] * multiplier;
  }
}

}  // namespace

// The copy is on the stack, so that calls which stay in range need no scratch for it.
void total_scaled(const Reducer& reducer, const Leaf& leaf, std::byte* partial,
                  std::byte* workspace) {
  alignas(kCacheLine) std::array<std::byte, kScaledLeafBytes> copy;
  alignas(kCacheLine) std::array<std::byte, kCacheLine> later;
  const DType dtype = reducer.traits().takes;
  const auto scale =
      component_of(dtype) == DType::float32 ? copy_scaled<float> : copy_scaled<double>;
  Leaf part = leaf;
  part.factor = 1;
  part.values = packed_tile(copy.data(), leaf.size.columns, size_of(dtype));
  for (int64_t row = 0; row < leaf.size.rows; row += part.size.rows) {
    part.size.rows = std::min(kScaledLeafBytes / part.values.row_step, leaf.size.rows - row);
    scale(leaf.values.corner(row, 0), part.values, part.size.rows, leaf.factor);
    reducer.total(part, row == 0 ? partial : later.data(), workspace);
    if (row > 0) reducer.combine(partial, later.data(), 1);
  }
}

}  // namespace tensor
