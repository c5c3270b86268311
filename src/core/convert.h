#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/dtype.h"

namespace tensor {

// Rounds towards zero and sets the last bit if anything was lost. Rounding the outcome again, to a
// 16-bit float, then gives what rounding once would have.
template <class From>
[[gnu::always_inline]] inline float round_to_odd(From value) {
  if constexpr (std::is_same_v<From, float> || sizeof(From) <= 2) {
    return static_cast<float>(value);
  } else if constexpr (std::is_same_v<From, double>) {
    const auto nearest = static_cast<float>(value);
    const uint32_t too_far = std::abs(static_cast<double>(nearest)) > std::abs(value) ? 1 : 0;
    const uint32_t inexact = static_cast<double>(nearest) != value ? 1 : 0;
    return std::bit_cast<float>((std::bit_cast<uint32_t>(nearest) - too_far) | inexact);
  } else if constexpr (sizeof(From) == 4) {
    return round_to_odd(static_cast<double>(value));
  } else {
    constexpr From kBeyondDouble = 0x7FF;
    const From sticky = (value | ((value & kBeyondDouble) + kBeyondDouble)) & ~kBeyondDouble;
    const auto nearest = static_cast<double>(value);
    return round_to_odd(std::abs(nearest) < 0x1p53 ? nearest : static_cast<double>(sticky));
  }
}

// C++ leaves this undefined out of range, and CPUs disagree.
template <class To, class From>
[[gnu::always_inline]] inline To saturate(From value) {
  constexpr auto kLowest = static_cast<From>(std::numeric_limits<To>::min());
  constexpr auto kTooHigh = 2 * static_cast<From>(To{1} << (std::numeric_limits<To>::digits - 1));
  const From raised = value < kLowest ? kLowest : value;
  const From in_range = raised < kTooHigh ? raised : 0;
  return value >= kTooHigh ? std::numeric_limits<To>::max() : static_cast<To>(in_range);
}

// What a cast does to one element.
template <class To, class From>
[[gnu::always_inline]] inline To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<From, Bool>) {
    return convert<To>(std::min<uint8_t>(value.byte, 1));
  } else if constexpr (kIsHalf<From>) {
    return convert<To>(value.widen());
  } else if constexpr (std::is_same_v<To, Bool>) {
    return {static_cast<uint8_t>(value != From{0})};
  } else if constexpr (kIsComplex<From> && !kIsComplex<To>) {
    return convert<To>(value.real());
  } else if constexpr (kIsComplex<To> && !kIsComplex<From>) {
    return {static_cast<ComponentOf<To>>(value), 0};
  } else if constexpr (kIsHalf<To>) {
    return To::from(round_to_odd(value));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return saturate<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace tensor
