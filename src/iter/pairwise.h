#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "kernels/map.h"

namespace tensor {

// Combines a sequence of partial results pairwise, as a binary counter carries. Any aligned group
// of 2^k partials forms a subtree, so threads may total such groups apart without changing a bit.
// `Combine` is called as a kernel of two inputs is.
template <class Combine>
class BasicPairwiseTree {
 public:
  // The spare vectors that a sequence needs, besides the one for its total.
  static int64_t spares_for(int64_t partials) {
    return std::bit_width(static_cast<uint64_t>(partials - 1));
  }

  BasicPairwiseTree(Combine combine, int64_t width, std::byte* total, std::byte* spares,
                    size_t spare_bytes)
      : combine_(combine),
        width_(width),
        total_(total),
        spares_(spares),
        spare_bytes_(spare_bytes) {}

  // Where to write the next partial, before calling `push`.
  std::byte* next() const { return slot(depth_); }

  void push() {
    ++depth_;
    for (int carries = std::countr_zero(++pushed_); carries > 0; --carries) merge_top();
  }

  void finish() {
    while (depth_ > 1) merge_top();
  }

 private:
  std::byte* slot(size_t level) const {
    return level == 0 ? total_ : spares_ + (level - 1) * spare_bytes_;
  }

  void merge_top() {
    --depth_;
    const std::array<std::byte*, 2> pair{slot(depth_ - 1), slot(depth_)};
    combine_(pair.data(), slot(depth_ - 1), width_);
  }

  Combine combine_;
  int64_t width_;
  std::byte* total_;
  std::byte* spares_;
  size_t spare_bytes_;
  size_t depth_ = 0;
  uint64_t pushed_ = 0;
};

using PairwiseTree = BasicPairwiseTree<kernels::MapKernel>;

}  // namespace tensor
