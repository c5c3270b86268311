#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"

namespace tensor::kernels {

// For each mask of kLanes bits, the lanes whose bit is clear and then the others, both ascending.
// Each lane is listed as its kParts parts of 32 bits. Highway has such tables for Compress, but
// with GCC its version 1.0 copies them to the stack on every use.
template <size_t kLanes, size_t kParts>
alignas(kCacheLine) inline constexpr auto kLaneOrders = [] {
  std::array<std::array<int32_t, kLanes * kParts>, size_t{1} << kLanes> orders{};
  for (size_t mask = 0; mask < orders.size(); ++mask) {
    size_t listed = 0;
    for (size_t bit = 0; bit < 2; ++bit) {
      for (size_t part = 0; part < kLanes * kParts; ++part) {
        if ((mask >> (part / kParts) & 1) == bit)
          orders[mask][listed++] = static_cast<int32_t>(part);
      }
    }
  }
  return orders;
}();

}  // namespace tensor::kernels
