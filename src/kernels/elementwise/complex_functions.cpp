#include "kernels/elementwise/complex_functions.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "kernels/elementwise/complex_repair.h"
#include "kernels/map.h"
#include "kernels/scalar/arithmetic.h"
#include "kernels/scalar/complex.h"

namespace tensor::kernels {
namespace {

// Beyond this the rounding errors of repeated multiplication outgrow those of exp(y log x).
constexpr int kLargestMultipliedPower = 99;

// For operations that give the same bits on every instruction set.
template <class Real>
std::complex<Real> by_kernel(tsr_unary_op op, std::complex<Real> z) {
  auto* const place = reinterpret_cast<std::byte*>(&z);
  unary_kernels(Isa::baseline, op, dtype_of<std::complex<Real>>())[0](&place, place, 1);
  return z;
}

template <auto kTimes, class Real>
std::complex<Real> positive_power(std::complex<Real> z, int exponent) {
  for (; exponent % 2 == 0; exponent /= 2) z = kTimes(z, z);
  std::complex<Real> power = z;
  while ((exponent /= 2) > 0) {
    z = kTimes(z, z);
    if (exponent % 2 == 1) power = kTimes(power, z);
  }
  return power;
}

template <class Real>
Real larger_part(std::complex<Real> z) {
  return std::max(std::abs(z.real()), std::abs(z.imag()));
}

// Keeps the base's exponent apart. What is left is below 3, and its powers fit in a double.
template <class Real>
std::complex<Real> scaled_power(std::complex<Real> base, int exponent) {
  const auto scaled = [](std::complex<double> z, int by) {
    return std::complex(scalar::ldexp(z.real(), by), scalar::ldexp(z.imag(), by));
  };
  const int binade = std::ilogb(larger_part(base));
  std::complex<double> power =
      positive_power<quick_product<double>>(scaled(base, -binade), std::abs(exponent));
  if (exponent < 0) power = by_kernel(TSR_RECIPROCAL, power);
  return static_cast<std::complex<Real>>(scaled(power, binade * exponent));
}

template <class Real>
[[gnu::noinline]] std::complex<Real> extreme_power(std::complex<Real> base, int exponent) {
  const std::complex<Real> power = positive_power<repaired_product<Real>>(base, std::abs(exponent));
  // The first two have the bits of `square` and `reciprocal`.
  if (exponent == 2 || exponent == -1 || !is_finite(base) || base == Real{0})
    return exponent > 0 ? power : by_kernel(TSR_RECIPROCAL, power);
  const std::complex<Real> careful = scaled_power(base, exponent);
  return exponent > 0 ? finite_parts_or(power, careful) : careful;
}

template <class Real>
std::complex<Real> whole_power(std::complex<Real> base, int exponent) {
  const std::complex<Real> power = positive_power<quick_product<Real>>(base, std::abs(exponent));
  if (!is_finite(power)) return extreme_power(base, exponent);
  if (exponent > 0) return power;
  if (larger_part(power) < std::numeric_limits<Real>::min()) return extreme_power(base, exponent);
  return by_kernel(TSR_RECIPROCAL, power);
}

}  // namespace

template <class Real>
auto ComplexFunctions<Real>::sign(Number z) -> Number {
  using Limits = std::numeric_limits<Real>;
  const Real x = z.real();
  const Real y = z.imag();
  if (std::isinf(x) && std::isinf(y)) return {Limits::quiet_NaN(), Limits::quiet_NaN()};
  if (std::isinf(x)) return {std::copysign(Real{1}, x), 0};
  if (std::isinf(y)) return {0, std::copysign(Real{1}, y)};
  if (x == 0 && y == 0) return {};
  // Otherwise the length could overflow, or lose digits as a denormal.
  z *= std::abs(x) + std::abs(y) > 1 ? Real{0.5} : 1 / Limits::epsilon();
  return z / scalar::abs(z);
}

template <class Real>
auto ComplexFunctions<Real>::pow(Number base, Number exponent) -> Number {
  const Real y = exponent.real();
  if (exponent.imag() == 0) {
    if (y == 0) return 1;
    if (y == Real{0.5}) return by_kernel(TSR_SQRT, base);
    if (std::abs(y) <= kLargestMultipliedPower && y == std::trunc(y))
      return whole_power(base, static_cast<int>(y));
    if (y < 0 && base == Number{}) return by_kernel(TSR_RECIPROCAL, base);
  }
  if (base != Number{})
    return Number(scalar::exp(repaired_product<double>(exponent, scalar::log(base))));
  const Real part = y > 0 ? 0 : std::numeric_limits<Real>::quiet_NaN();
  return {part, part};
}

template struct ComplexFunctions<float>;
template struct ComplexFunctions<double>;

}  // namespace tensor::kernels
