#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "kernels/scalar/arithmetic.h"
#include "kernels/scalar/moderate.h"
#include "kernels/scalar/real.h"

namespace tensor::scalar {
namespace {

using Limits = std::numeric_limits<double>;

// ln(x / 2^raised) + small, for a positive normal x.
[[gnu::always_inline]] inline double log_of_normal(double x, int raised, double small) {
  // x = 2^k (1 + f), where 1 + f lies between sqrt(1/2) and sqrt(2).
  const auto bits = std::bit_cast<int64_t>(x);
  const int64_t binade = (bits - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const double f = std::bit_cast<double>(bits - (binade << 52)) - 1;
  const auto k = static_cast<double>(binade - raised);
  // ln(1 + f) = 2 atanh(s). Since 2 s = f - s f, the error of s reaches only a small correction.
  const double s = f / (2 + f);
  const double correction = s * (f - s * s * polynomial(s * s, Fits::kLog));
  return k * kLn2.head + (f - (correction - (k * kLn2.tail + small)));
}

}  // namespace

double exp(double x) {
  return std::abs(x) < kModerateExponent ? Exponential(x).value() : scaled_exp(x, 1, 0);
}

double expm1(double x) {
  if (!(std::abs(x) < kModerateExponent)) return scaled_exp(x, 1, 0) - 1;
  const Exponential split(x);
  return std::copysign(split.excess * split.power() + (split.power() - 1), x);
}

double scaled_exp(double x, double factor, int exponent) {
  // Beyond this, no factor brings the answer within the range.
  constexpr double kLimit = 1500;
  const Exponential split(std::clamp(x, -kLimit, kLimit));
  // A denormal factor would lose digits in the product.
  const double raised = factor * 0x1p64;
  return ldexp(std::copysign(raised + raised * split.excess, factor), split.n() + exponent - 64);
}

double log(double x) {
  if (x >= Limits::min() && x <= Limits::max()) return log_of_normal(x, 0, 0);
  if (x > 0) return x > 1 ? x : log_of_normal(x * 0x1p64, 64, 0);
  return x == 0 ? -Limits::infinity() : Limits::quiet_NaN();
}

// Adds what rounding 1 + x lost.
double log1p(double x) {
  const double sum = 1 + x;
  if (sum == 1) return x;
  if (sum > 0 && sum <= Limits::max()) return log_of_normal(sum, 0, (x - (sum - 1)) / sum);
  return log(sum);
}

}  // namespace tensor::scalar
