#pragma once

// Arithmetic on single numbers that we do not leave to the C library or the compiler's runtime,
// since some of those round it wrongly, some differently, and some in the host's x87 mode.

#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>

namespace tensor::scalar {

// These three are C's, and are rounded once.
double ldexp(double x, int64_t exponent);
double fma(double a, double b, double c);
double fmod(double a, double b);

double hypot(double x, double y);

template <std::floating_point Real>
Real abs(Real x) {
  return std::abs(x);
}

template <class Real>
Real abs(std::complex<Real> z) {
  return static_cast<Real>(hypot(z.real(), z.imag()));
}

inline double quotient(double a, double b) { return a / b; }

// With the bits of the operation `divide`.
std::complex<double> quotient(std::complex<double> a, std::complex<double> b);

}  // namespace tensor::scalar
