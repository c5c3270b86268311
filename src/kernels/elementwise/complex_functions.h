#pragma once

// The functions of complex numbers that the C library lacks, for float and double.

#include <complex>

namespace tensor::kernels {

template <class Real>
struct ComplexFunctions {
  using Number = std::complex<Real>;

  static Number expm1(Number z);
  static Number log1p(Number z);
  static Number sigmoid(Number z);
  static Number sign(Number z);
  static Number pow(Number base, Number exponent);
};

extern template struct ComplexFunctions<float>;
extern template struct ComplexFunctions<double>;

}  // namespace tensor::kernels
