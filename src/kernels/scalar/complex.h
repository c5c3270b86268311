#pragma once

// Functions of one complex number at a time, with the special values and signed zeros of C's
// Annex G. They are built on real.h, so their bits too are the same everywhere. Each part is within
// a few ulps of its own value, except the real parts of `expm1` and `sigmoid` where they cross 0.

#include <complex>
#include <cstdint>

namespace tensor::scalar {

using Complex = std::complex<double>;

Complex exp(Complex z);
// The same bits, in half the time. It may work in place.
template <class Real>
void exp(const std::complex<Real>* z, std::complex<Real>* results, int64_t count);
Complex expm1(Complex z);
Complex sigmoid(Complex z);
Complex sinh(Complex z);
Complex cosh(Complex z);
Complex tanh(Complex z);
Complex sin(Complex z);
Complex cos(Complex z);
Complex tan(Complex z);

Complex log(Complex z);
Complex log1p(Complex z);
Complex asin(Complex z);
Complex acos(Complex z);
Complex atan(Complex z);
Complex asinh(Complex z);
Complex acosh(Complex z);
Complex atanh(Complex z);

}  // namespace tensor::scalar
