#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "kernels/elementwise/polynomials.h"
#include "kernels/scalar/arithmetic.h"
#include "kernels/scalar/real.h"
#include "kernels/scalar/wide.h"

namespace tensor::scalar {
namespace {

using Fits = kernels::Fits<double>;
using Limits = std::numeric_limits<double>;

// The head is short enough that its product with an exponent is exact.
constexpr Wide kLn2{0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};

// Below this size, e^x is a normal number.
constexpr double kModerate = 708;

// e^x = 2^n (1 + excess)
struct Exponential {
  int64_t n;
  double excess;

  // For a moderate x.
  double power() const { return std::bit_cast<double>((n + 1023) << 52); }
};

[[gnu::always_inline]] inline Exponential split_exp(double x) {
  // Adding this rounds to an integer, which the sum's lowest bits then hold.
  constexpr double kRounder = 0x1.8p52;
  const double shifted = x * std::numbers::log2e + kRounder;
  const double n = shifted - kRounder;
  const double head = x - n * kLn2.head;
  const double tail = n * kLn2.tail;
  const double r = head - tail;
  return {static_cast<int32_t>(std::bit_cast<uint64_t>(shifted)),
          head + (r * r * polynomial(r, Fits::kExp) - tail)};
}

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
  if (!(std::abs(x) < kModerate)) return scaled_exp(x, 1, 0);
  const Exponential split = split_exp(x);
  return (1 + split.excess) * split.power();
}

double expm1(double x) {
  if (!(std::abs(x) < kModerate)) return scaled_exp(x, 1, 0) - 1;
  const Exponential split = split_exp(x);
  return std::copysign(split.excess * split.power() + (split.power() - 1), x);
}

double scaled_exp(double x, double factor, int exponent) {
  // Beyond this, no factor brings the answer within the range.
  constexpr double kLimit = 1500;
  const auto [n, excess] = split_exp(std::clamp(x, -kLimit, kLimit));
  // A denormal factor would lose digits in the product.
  const double raised = factor * 0x1p64;
  return ldexp(std::copysign(raised + raised * excess, factor), n + exponent - 64);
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
  if (!(sum > 0 && sum <= Limits::max())) return log(sum);
  return log_of_normal(sum, 0, (x - (sum - 1)) / sum);
}

}  // namespace tensor::scalar
