#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace tensor {

// A sum that overflowed is taken again, from terms that are scaled down until none can.
template <class Real>
class Headroom {
 public:
  explicit Headroom(int64_t terms)
      : size_(2 * static_cast<Real>(std::bit_ceil(static_cast<uint64_t>(terms) + 1))) {}

  // For each term.
  Real factor() const { return 1 / size_; }

  Real restored(Real scaled, bool is_mean) const {
    constexpr Real kLargest = std::numeric_limits<Real>::max();
    const Real total = scaled * size_;
    // Only rounding can take a mean of finite values out of range.
    return is_mean && std::isfinite(scaled) ? std::clamp(total, -kLargest, kLargest) : total;
  }

 private:
  Real size_;
};

}  // namespace tensor
