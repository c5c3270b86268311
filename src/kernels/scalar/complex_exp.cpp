// The complex functions that are made of exponentials.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernels/scalar/complex.h"
#include "kernels/scalar/moderate.h"
#include "kernels/scalar/real.h"

namespace tensor::scalar {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Beyond this size, e^-x is lost beside e^x.
constexpr double kOneSided = 20;

struct Hyperbolic {
  double cosh;
  double sinh;
};

// For a size up to kOneSided.
Hyperbolic hyperbolic(double x) {
  const double excess = expm1(std::abs(x));
  const double ratio = excess / (excess + 1);
  return {1 + 0.5 * excess * ratio, std::copysign(0.5 * (excess + ratio), x)};
}

// cosh(x) and sinh(x), each times its factor. A factor of 0 wins over infinity and NaN.
Hyperbolic hyperbolic_times(double x, double for_cosh, double for_sinh) {
  if (std::abs(x) <= kOneSided) {
    const Hyperbolic plain = hyperbolic(x);
    return {plain.cosh * for_cosh, x == 0 && std::isnan(for_sinh) ? 0 : plain.sinh * for_sinh};
  }
  const auto times = [&](double factor) {
    return factor == 0 ? factor : scaled_exp(std::abs(x), factor, -1);
  };
  return {times(for_cosh), times(x < 0 ? -for_sinh : for_sinh)};
}

// 1 + cosine, where that would cancel too.
double one_plus(double cosine, double sine) {
  return cosine < 0 ? sine * sine / (1 - cosine) : 1 + cosine;
}

// Exchanging the parts turns an odd hyperbolic function into its circular one.
Complex exchanged(Complex z) { return {z.imag(), z.real()}; }

}  // namespace

Complex exp(Complex z) {
  const double x = z.real();
  const double y = z.imag();
  if (y == 0) return {exp(x), y};
  if (std::isinf(x) && !std::isfinite(y))
    return x > 0 ? Complex(x, kNan) : Complex(0, y < 0 ? -0.0 : 0.0);
  const auto [cosine, sine] = sincos(y);
  if (std::abs(x) >= kModerateExponent) return {scaled_exp(x, cosine, 0), scaled_exp(x, sine, 0)};
  const double size = exp(x);
  return {size * cosine, size * sine};
}

template <class Real>
void exp(const std::complex<Real>* z, std::complex<Real>* results, int64_t count) {
  constexpr int64_t kBlock = 64;
  // A real part of NaN marks a number that is not moderate.
  std::array<double, kBlock> real;
  std::array<double, kBlock> imaginary;
  for (int64_t done = 0; done < count; done += kBlock) {
    const int64_t some = std::min(kBlock, count - done);
    const auto* parts = reinterpret_cast<const Real*>(z + done);
    for (int64_t i = 0; i < some; ++i) {
      const double x = parts[2 * i];
      const double y = parts[2 * i + 1];
      const Reduced reduced = Reduced::roughly(std::abs(y));
      const Rotation rotation = reduced.rotation(y);
      const double size = Exponential(x).value();
      const bool is_moderate = reduced.is_close(std::abs(y)) && std::abs(x) < kModerateExponent;
      real[i] = size * rotation.cos * (is_moderate ? 1 : kNan);
      imaginary[i] = size * rotation.sin;
    }
    for (int64_t i = 0; i < some; ++i) {
      results[done + i] = std::complex<Real>(std::isnan(real[i]) ? scalar::exp(z[done + i])
                                                                 : Complex(real[i], imaginary[i]));
    }
  }
}

template void exp(const std::complex<float>*, std::complex<float>*, int64_t);
template void exp(const Complex*, Complex*, int64_t);

Complex expm1(Complex z) {
  if (!(std::abs(z.real()) < 1)) return exp(z) - 1.0;
  const auto [cosine, sine] = sincos(z.imag());
  const double excess = expm1(z.real());
  return {excess * cosine - one_plus(-cosine, sine), (1 + excess) * sine};
}

// The exponential is taken on the side where it cannot overflow, and 1 + e^z, which vanishes at the
// poles, is never formed.
Complex sigmoid(Complex z) {
  const double x = z.real();
  const auto [cosine, sine] = sincos(std::isinf(x) && !std::isfinite(z.imag()) ? 0 : z.imag());
  const double small = exp(-std::abs(x));
  const double gap = small < 0.5 ? 1 - small : -expm1(-std::abs(x));
  const double lift = one_plus(cosine, sine);
  const double square = gap * gap + 2 * small * lift;
  const double real =
      x >= 0 ? gap + small * lift : small * (small < 0.5 ? small + cosine : lift - gap);
  return {real / square, small * (sine / square)};
}

Complex sinh(Complex z) {
  if (z.real() == 0 && !std::isfinite(z.imag())) return {z.real(), kNan};
  if (std::isinf(z.real()) && !std::isfinite(z.imag())) return {std::abs(z.real()), kNan};
  const auto [cosine, sine] = sincos(z.imag());
  const Hyperbolic parts = hyperbolic_times(z.real(), sine, cosine);
  return {parts.sinh, parts.cosh};
}

Complex cosh(Complex z) {
  if (std::isinf(z.real()) && !std::isfinite(z.imag())) return {std::abs(z.real()), kNan};
  const auto [cosine, sine] = sincos(z.imag());
  const Hyperbolic parts = hyperbolic_times(z.real(), cosine, sine);
  return {parts.cosh, parts.sinh};
}

// The divisor is a sum of squares, so nothing cancels near the poles.
Complex tanh(Complex z) {
  const double x = z.real();
  const double y = z.imag();
  if (!std::isfinite(y)) {
    if (std::isinf(x)) return {std::copysign(1.0, x), y < 0 ? -0.0 : 0.0};
    return {x == 0 ? x : kNan, kNan};
  }
  if (std::isnan(x)) return {x, y == 0 ? y : x};
  const auto [cosine, sine] = sincos(y);
  if (std::abs(x) > kOneSided)
    return {std::copysign(1.0, x), scaled_exp(-2 * std::abs(x), sine * cosine, 2)};
  // Twice sinh(x)^2, and sinh(2 x), from one exponential.
  const double excess = expm1(2 * std::abs(x));
  const double ratio = excess / (excess + 1);
  const double divisor = excess * ratio + 4 * cosine * cosine;
  return {std::copysign((excess + ratio) / divisor, x), 4 * sine * cosine / divisor};
}

Complex sin(Complex z) { return exchanged(sinh(exchanged(z))); }

Complex cos(Complex z) { return cosh({-z.imag(), z.real()}); }

Complex tan(Complex z) { return exchanged(tanh(exchanged(z))); }

}  // namespace tensor::scalar
