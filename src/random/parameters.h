#pragma once

// Checking a distribution's parameters, and bringing them to the result's type.

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "core/dtype.h"
#include "kernels/random/distributions.h"

namespace tensor {

// Calls body(float{}) or body(double{}).
template <class Body>
void with_float_type(DType dtype, const Body& body) {
  if (dtype == DType::float32) return body(float{});
  if (dtype == DType::float64) return body(double{});
  fail(TSR_UNSUPPORTED_DTYPE, "result is ", dtype, "; it must be float32 or float64");
}

inline void require_finite(const char* name, double value) {
  if (!std::isfinite(value)) fail(TSR_INVALID_ARGUMENT, name, " is ", value, "; it must be finite");
}

inline void require_not_negative(const char* name, double value) {
  require_finite(name, value);
  if (value < 0) fail(TSR_INVALID_ARGUMENT, name, " is ", value, "; it must not be negative");
}

inline void require_probability(double value) {
  if (std::isnan(value) || value < 0 || value > 1) {
    fail(TSR_INVALID_ARGUMENT, "probability is ", value, "; it must lie in [0, 1]");
  }
}

inline void require_normal_parameters(double mean, double stddev) {
  require_finite("mean", mean);
  require_not_negative("stddev", stddev);
}

// Boost's rejection tests multiply a logarithm's rounding error by the mean or trials. Up to here
// that changes the chance of accepting a count by about one part in 10^4 at most. A gamma value of
// this shape varies by only eight float32 steps.
inline constexpr int64_t kLargestParameter = int64_t{1} << 40;

template <class Number>
void require_within_limit(const char* name, Number value) {
  if (value > kLargestParameter) {
    fail(TSR_LIMIT_EXCEEDED, name, " is ", value, "; the most is ", kLargestParameter);
  }
}

// Values are cut off where the chance of a larger one is below e^-50, so that a dtype can be
// checked before anything is written. This is Bernstein's bound for a variance of at most `mean`.
// `tail_scale` is 1 for a gamma and 1/3 for counts.
inline double reach(double mean, double tail_scale) {
  constexpr double kTailExponent = 50;
  return mean + std::sqrt(2 * kTailExponent * mean) + kTailExponent * tail_scale;
}

// The integers that a dtype holds, with none missing between them.
struct Limits {
  int64_t least;
  uint64_t most;
};

inline Limits limits_of(DType dtype) {
  return visit(dtype, [&]<class T>(T) -> Limits {
    using Numbers = std::numeric_limits<T>;
    if constexpr (std::is_same_v<T, Bool>) {
      return {0, 1};
    } else if constexpr (std::is_integral_v<T>) {
      return {Numbers::min(), Numbers::max()};
    } else if constexpr (std::is_floating_point_v<T>) {
      return {-(int64_t{1} << Numbers::digits), uint64_t{1} << Numbers::digits};
    } else {
      fail(TSR_UNSUPPORTED_DTYPE, "result is ", dtype,
           "; it must be bool, an integer dtype, float32 or float64");
    }
  });
}

// Whether the map takes every variate in [least, most] to a finite value.
template <class T>
bool stays_finite(kernels::Affine<T> map, T least, T most) {
  return std::isfinite(map.origin + map.scale * least) &&
         std::isfinite(map.origin + map.scale * most);
}

template <class T>
T next_below(T value) {
  return std::nextafter(value, -std::numeric_limits<T>::infinity());
}

// The greatest T that is at most `bound`, leaving out positive infinity.
template <class T>
T rounded_down(double bound) {
  const T nearest = std::min(static_cast<T>(bound), std::numeric_limits<T>::max());
  return nearest > bound ? next_below(nearest) : nearest;
}

// The least T that is at least `bound`, leaving out negative infinity.
template <class T>
T rounded_up(double bound) {
  return -rounded_down<T>(-bound);
}

}  // namespace tensor
