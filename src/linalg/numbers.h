#pragma once

// Single numbers of the four dtypes that matrices are decomposed in.

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/dtype.h"

#define TENSOR_FOR_EACH_COMPUTED(X) \
  X(float) X(double) X(std::complex<float>) X(std::complex<double>)

namespace tensor::linalg {

template <class T>
using WideOf = std::conditional_t<kIsComplex<T>, std::complex<double>, double>;

template <class T>
using LimitsOf = std::numeric_limits<ComponentOf<T>>;

template <class T>
inline constexpr double kEpsilon = LimitsOf<T>::epsilon();

// A sum of squares below this may have lost digits to underflow.
template <class T>
inline constexpr double kTinySquares = LimitsOf<T>::min() / kEpsilon<T> / kEpsilon<T>;

template <class T>
T conjugate(T x) {
  if constexpr (kIsComplex<T>) return {x.real(), -x.imag()};
  return x;
}

template <class T>
double squared(T x) {
  const WideOf<T> wide = x;
  if constexpr (kIsComplex<T>) {
    return wide.real() * wide.real() + wide.imag() * wide.imag();
  } else {
    return wide * wide;
  }
}

// |re| + |im|
template <class T>
double rough_abs(T x) {
  if constexpr (kIsComplex<T>) {
    return rough_abs(x.real()) + rough_abs(x.imag());
  } else {
    return std::abs(x);
  }
}

// A real T drops the imaginary part.
template <class T, class From>
T narrow(From x) {
  if constexpr (kIsComplex<T>) {
    return {static_cast<ComponentOf<T>>(std::real(x)), static_cast<ComponentOf<T>>(std::imag(x))};
  } else {
    return static_cast<T>(std::real(x));
  }
}

// The exponent of a magnitude, kept where 2 to that power and its reciprocal are both normal in T.
template <class T>
int exponent_of(double size) {
  constexpr int kLimit = LimitsOf<T>::max_exponent - 2;
  return std::clamp(static_cast<int>(std::bit_cast<uint64_t>(size) >> 52) - 1023, -kLimit, kLimit);
}

// From -1022 to 1023.
inline double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

// x times any power of two.
template <class T>
WideOf<T> shifted(T x, int exponent) {
  WideOf<T> wide = x;
  for (int step = 0; exponent != 0; exponent -= step) {
    step = std::clamp(exponent, -1022, 1023);
    wide *= power_of_two(step);
  }
  return wide;
}

// For a number whose square is in range.
template <class T>
T reciprocal_of_moderate(T x) {
  if constexpr (kIsComplex<T>) return conjugate(x) / squared(x);
  return 1 / std::real(x);
}

// The next element, within 1 of 0, of a vector for inverse iteration to start from.
inline double next_start(uint64_t& state) {
  state = (state ^ state >> 29) * 6364136223846793005U + 1442695040888963407U;
  return static_cast<double>(static_cast<int32_t>(state >> 32)) * 0x1p-31;
}

// Rounding makes singular values of about this size, relative to the largest, out of zeros. The
// longer side plays no part, because sums along it are blocked.
inline double default_tolerance(DType dtype, int64_t shorter_side) {
  const double epsilon = component_of(dtype) == DType::float32 ? kEpsilon<float> : kEpsilon<double>;
  return 8 * epsilon * std::sqrt(static_cast<double>(shorter_side));
}

}  // namespace tensor::linalg
