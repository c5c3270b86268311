#include "kernels/elementwise/complex_functions.h"

#include <cmath>
#include <cstdlib>
#include <limits>

#include "kernels/map.h"

namespace tensor::kernels {
namespace {

// Beyond this the rounding errors of repeated multiplication outgrow those of exp(y log x).
constexpr int kLargestMultipliedPower = 99;

// Without the repair of infinities that the operator does, to match `multiply`.
template <class Real>
std::complex<Real> times(std::complex<Real> a, std::complex<Real> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// For operations that give the same bits on every instruction set.
template <class Real>
std::complex<Real> by_kernel(tsr_unary_op op, std::complex<Real> z) {
  auto* const place = reinterpret_cast<std::byte*>(&z);
  unary_kernels(Isa::baseline, op, dtype_of<std::complex<Real>>())[0](&place, place, 1);
  return z;
}

template <class Real>
std::complex<Real> positive_power(std::complex<Real> z, int exponent) {
  for (; exponent % 2 == 0; exponent /= 2) z = times(z, z);
  std::complex<Real> power = z;
  while ((exponent /= 2) > 0) {
    z = times(z, z);
    if (exponent % 2 == 1) power = times(power, z);
  }
  return power;
}

}  // namespace

template <class Real>
auto ComplexFunctions<Real>::expm1(Number z) -> Number {
  if (!(std::abs(z.real()) < 1) || !std::isfinite(z.imag())) return std::exp(z) - Real{1};
  const Real sine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * sine * sine,
          std::exp(z.real()) * std::sin(z.imag())};
}

template <class Real>
auto ComplexFunctions<Real>::log1p(Number z) -> Number {
  const Real x = z.real();
  const Real y = z.imag();
  if (!(std::abs(x) < Real{0.5} && std::abs(y) < 1)) return std::log(Number(1 + x, y));
  return {std::log1p(x * (2 + x) + y * y) / 2, std::atan2(y, 1 + x)};
}

// The exponential is taken on the side where it cannot overflow.
template <class Real>
auto ComplexFunctions<Real>::sigmoid(Number z) -> Number {
  const bool is_left = z.real() < 0;
  const Number small = std::exp(is_left ? z : -z);
  return (is_left ? small : Number(1)) / (Real{1} + small);
}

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
  return z / std::abs(z);
}

template <class Real>
auto ComplexFunctions<Real>::pow(Number base, Number exponent) -> Number {
  const Real y = exponent.real();
  if (exponent.imag() == 0) {
    if (y == 0) return 1;
    if (y == Real{0.5}) return by_kernel(TSR_SQRT, base);
    if (std::abs(y) <= kLargestMultipliedPower && y == std::trunc(y)) {
      const Number power = positive_power(base, std::abs(static_cast<int>(y)));
      return y > 0 ? power : by_kernel(TSR_RECIPROCAL, power);
    }
  }
  if (base != Number{}) return std::pow(base, exponent);
  const Real part = y > 0 ? 0 : std::numeric_limits<Real>::quiet_NaN();
  return {part, part};
}

template struct ComplexFunctions<float>;
template struct ComplexFunctions<double>;

}  // namespace tensor::kernels
