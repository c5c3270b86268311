#pragma once

// Running a kernel on hard arguments, and measuring its errors in units in the last place.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <vector>

#include "kernels/map.h"
#include "support/exact.h"
#include "support/samples.h"

namespace test {

inline int64_t ulp_samples() {
  const char* const asked = std::getenv("TENSOR_ULP_SAMPLES");
  return asked != nullptr ? std::strtoll(asked, nullptr, 10) : 16384;
}

template <class T>
std::vector<T> evaluate(tensor::Isa isa, int32_t op, const std::vector<T>& x,
                        const std::vector<T>& y) {
  const auto find = op < TSR_ADD ? tensor::kernels::unary_kernels : tensor::kernels::binary_kernels;
  const std::array inputs{reinterpret_cast<const std::byte*>(x.data()),
                          reinterpret_cast<const std::byte*>(y.data())};
  std::vector<T> answers(x.size());
  find(isa, op, tensor::dtype_of<T>())[0](inputs.data(),
                                          reinterpret_cast<std::byte*>(answers.data()), count(x));
  return answers;
}

// A wrong sign, even of zero, or a wrong NaN is an infinite error. Infinity follows the largest
// float.
template <class T>
double ulp_error(T got, Exact exact) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(got) && std::isnan(exact)) return 0;
  if (std::isnan(got) || std::isnan(exact) || std::signbit(got) != std::signbit(exact)) {
    return HUGE_VAL;
  }
  if (exact == 0 || std::isinf(exact)) return got == exact ? 0 : HUGE_VAL;
  const Exact top = std::ldexp(Exact{1}, Limits::max_exponent);
  const Exact size = std::min(std::abs(exact), top);
  const int binade =
      std::clamp(std::ilogb(size), Limits::min_exponent - 1, Limits::max_exponent - 1);
  return static_cast<double>(std::ldexp(std::abs(std::min<Exact>(std::abs(got), top) - size),
                                        Limits::digits - 1 - binade));
}

// In turn: the next step through all bit patterns, a moderate number, one near 1, and one near a
// multiple of pi / 2.
template <class T>
T argument(Samples& samples, int64_t index, int64_t total) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  const auto spread = [&](int low, int high) {
    return std::ldexp(samples.real(-1, 1), static_cast<int>(samples.integer(low, high)));
  };
  if (index % 4 == 0) {
    const Bits stride = ~Bits{0} / total | 1U;
    return std::bit_cast<T>(static_cast<Bits>(stride * index + samples.integer(0, 3)));
  }
  if (index % 4 == 1) return static_cast<T>(spread(-2, 10));
  if (index % 4 == 2) return static_cast<T>(1 + spread(samples.one_in(4) ? -50 : -2, 0));
  return static_cast<T>(std::round(spread(1, 2 * 4 * sizeof(T) - 8)) * kExactPi / 2);
}

}  // namespace test
