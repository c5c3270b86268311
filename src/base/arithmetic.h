#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/error.h"

namespace tensor {

inline constexpr size_t kCacheLine = 64;

// The half-open interval [begin, end).
struct Range {
  int64_t begin;
  int64_t end;

  int64_t size() const { return end - begin; }
};

template <std::integral Int>
constexpr Int ceil_divide(Int value, std::type_identity_t<Int> divisor) {
  return value / divisor + (value % divisor > 0 ? 1 : 0);
}

template <std::integral Int>
constexpr Int round_up(Int value, std::type_identity_t<Int> multiple) {
  return ceil_divide(value, multiple) * multiple;
}

inline std::byte* align_to_cache_line(std::byte* address) {
  return address + (-reinterpret_cast<uintptr_t>(address) & (kCacheLine - 1));
}

inline int64_t checked_add(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) {
    fail(TSR_LIMIT_EXCEEDED, "a size of ", a, " + ", b, " does not fit in 64 bits");
  }
  return sum;
}

inline int64_t checked_multiply(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) {
    fail(TSR_LIMIT_EXCEEDED, "a size of ", a, " x ", b, " does not fit in 64 bits");
  }
  return product;
}

}  // namespace tensor
