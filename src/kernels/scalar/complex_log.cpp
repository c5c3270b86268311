// The complex functions that are made of logarithms.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "kernels/scalar/complex.h"
#include "kernels/scalar/real.h"
#include "kernels/scalar/wide.h"

namespace tensor::scalar {
namespace {

// Between these, a square is far from either end of the range.
constexpr double kTiny = 0x1p-480;
constexpr double kHuge = 0x1p480;

// x^2 + y^2 + addend, however much cancels: Ogita, Rump and Oishi's sum in threefold precision.
double squares_plus(double x, double y, double addend) {
  const Wide first = wide_product(x, x);
  const Wide second = wide_product(y, y);
  std::array terms{addend, first.head, second.head, first.tail, second.tail};
  for (int pass = 0; pass < 2; ++pass) {
    for (size_t i = 1; i < terms.size(); ++i) {
      const auto [sum, lost] = wide_sum(terms[i - 1], terms[i]);
      terms[i - 1] = lost;
      terms[i] = sum;
    }
  }
  return terms[0] + terms[1] + terms[2] + terms[3] + terms[4];
}

// ln|x + iy|
double log_length(double x, double y) {
  const double square = x * x + y * y;
  if (square > 0.5 && square < 2) return log1p(squares_plus(x, y, -1)) / 2;
  if (square > kTiny * kTiny && square < kHuge * kHuge) return log(square) / 2;
  if (std::isinf(x) || std::isinf(y)) return std::numeric_limits<double>::infinity();
  const double scale = square > 1 ? 0x1p-600 : 0x1p600;
  return log((x * scale) * (x * scale) + (y * scale) * (y * scale)) / 2 +
         (square > 1 ? 600 : -600) * std::numbers::ln2;
}

// asin(x + iy) = atan2(x, adjacent) + i height, for y >= 0.
struct Arcsine {
  double adjacent;
  double height;
};

// After Hull, Fairgrieve and Tang. With `mean` the mean distance to 1 and -1, the height is
// acosh(mean), and the adjacent side is sqrt(mean^2 - x^2). Both mean - 1 and mean - x are found as
// sums of positive terms.
Arcsine arcsine(Complex z) {
  const double x = std::abs(z.real());
  const double y = std::abs(z.imag());
  const bool is_near = x < 0x1p28 && y < 0x1p28;
  // Further out the mean is |z|. On the imaginary axis, even NaN leaves the angle alone.
  if (!is_near) return {x == 0 ? 1 : y, log_length(x, y) + std::numbers::ln2};
  if (x == 1 && y < kTiny) return {std::sqrt(y), std::sqrt(y)};
  const double gap = std::abs(x - 1);
  const double far = std::sqrt((x + 1) * (x + 1) + y * y);
  const double near = std::sqrt(gap * gap + y * y);
  const double mean = (far + near) / 2;
  const double bend = 1 / (far + (x + 1));
  // The mean exceeds the larger of x and 1 by y^2 * curvature, and the smaller by `excess`.
  const double curvature = (bend + 1 / (near + gap)) / 2;
  const double excess = (y * y * bend + (near + gap)) / 2;
  if (x < 1) {
    return {std::sqrt(excess * (mean + x)),
            log1p(y * (y * curvature + std::sqrt(curvature * (mean + 1))))};
  }
  return {y * std::sqrt(curvature * (mean + x)), log1p(excess + std::sqrt(excess * (mean + 1)))};
}

// The sign of a NaN depends on the CPU that made it, so it must not reach a number.
double with_sign_of(double x, double size) { return std::isnan(x) ? size : std::copysign(size, x); }

// Exchanging the parts turns an odd circular function into its hyperbolic one, and back.
Complex exchanged(Complex z) { return {z.imag(), z.real()}; }

}  // namespace

Complex log(Complex z) { return {log_length(z.real(), z.imag()), atan2(z.imag(), z.real())}; }

Complex log1p(Complex z) {
  const double x = z.real();
  const double y = z.imag();
  if (x > -0.5 && x < 1 && std::abs(y) < 2)
    return {log1p(squares_plus(x, y, 2 * x)) / 2, atan2(y, 1 + x)};
  // Here 1 + x is exact, or too far from the unit circle for its rounding to matter.
  return log({1 + x, y});
}

Complex asin(Complex z) {
  const auto [adjacent, height] = arcsine(z);
  return {atan2(z.real(), adjacent), with_sign_of(z.imag(), height)};
}

Complex acos(Complex z) {
  const auto [adjacent, height] = arcsine(z);
  return {atan2(adjacent, z.real()), -with_sign_of(z.imag(), height)};
}

Complex acosh(Complex z) {
  const auto [adjacent, height] = arcsine(z);
  return {height, with_sign_of(z.imag(), atan2(adjacent, z.real()))};
}

// After Kahan. The real part is a quarter of the logarithm of |1 + z|^2 / |1 - z|^2.
Complex atanh(Complex z) {
  const double x = std::abs(z.real());
  const double y = std::abs(z.imag());
  double real = 0;
  double angle = std::isnan(y) || (std::isnan(x) && !std::isinf(y)) ? x + y : kRightAngle.head;
  if (x < kHuge && y < kHuge) {
    real = x == 1 && y < kTiny ? (std::numbers::ln2 - log(y)) / 2
                               : log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    angle = atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2;
  } else if (x != 0 && !std::isinf(x) && !std::isinf(y)) {
    // That of 1 / z.
    constexpr double kScale = 0x1p-600;
    real = x * kScale / ((x * kScale) * (x * kScale) + (y * kScale) * (y * kScale)) * kScale;
  }
  return {with_sign_of(z.real(), real), with_sign_of(z.imag(), angle)};
}

Complex asinh(Complex z) { return exchanged(asin(exchanged(z))); }

Complex atan(Complex z) { return exchanged(atanh(exchanged(z))); }

}  // namespace tensor::scalar
