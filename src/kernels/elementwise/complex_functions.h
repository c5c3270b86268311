#pragma once

// The functions of complex numbers that work in the operand's own precision, and have NumPy's
// special values.

#include <complex>

namespace tensor::kernels {

template <class Real>
struct ComplexFunctions {
  using Number = std::complex<Real>;

  static Number sign(Number z);
  static Number pow(Number base, Number exponent);
};

extern template struct ComplexFunctions<float>;
extern template struct ComplexFunctions<double>;

}  // namespace tensor::kernels
