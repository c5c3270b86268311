#pragma once

#include <cmath>
#include <complex>
#include <cstdint>

#include "kernels/scalar/arithmetic.h"
#include "linalg/safeguards/magnitudes.h"

namespace tensor::linalg {

// x times a power of two.
inline double shifted(double x, int64_t bits) { return bits == 0 ? x : scalar::ldexp(x, bits); }

inline std::complex<double> shifted(std::complex<double> z, int64_t bits) {
  return {shifted(z.real(), bits), shifted(z.imag(), bits)};
}

// A real or complex double with an exponent of its own, so that it never overflows or underflows.
template <class Wide>
class Unbounded {
 public:
  Unbounded(Wide fraction, int64_t exponent = 0) : fraction_(fraction), exponent_(exponent) {
    const double size = larger_part(fraction);
    if ((size < kModerate && size > 1 / kModerate) || size == 0 || !std::isfinite(size)) return;
    const int bits = std::ilogb(size);
    fraction_ = shifted(fraction, -bits);
    exponent_ += bits;
  }

  Wide fraction() const { return fraction_; }
  int64_t exponent() const { return exponent_; }
  Wide value() const { return shifted(fraction_, exponent_); }

  friend Unbounded operator*(const Unbounded& a, const Unbounded& b) {
    return {a.fraction_ * b.fraction_, a.exponent_ + b.exponent_};
  }

  friend Unbounded quotient(const Unbounded& a, const Unbounded& b) {
    return {scalar::quotient(a.fraction_, b.fraction_), a.exponent_ - b.exponent_};
  }

  friend Unbounded operator-(const Unbounded& a, const Unbounded& b) {
    const bool b_leads =
        a.fraction_ == Wide(0) || (b.fraction_ != Wide(0) && b.exponent_ > a.exponent_);
    const int64_t exponent = b_leads ? b.exponent_ : a.exponent_;
    return {
        shifted(a.fraction_, a.exponent_ - exponent) - shifted(b.fraction_, b.exponent_ - exponent),
        exponent};
  }

 private:
  // The product of two numbers between this and its reciprocal is far from either end of the range.
  static constexpr double kModerate = 0x1p250;

  Wide fraction_;
  int64_t exponent_;
};

}  // namespace tensor::linalg
