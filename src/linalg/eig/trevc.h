#pragma once

#include "linalg/eig/francis.h"

namespace tensor::linalg {

// Fills x with the eigenvectors of a Schur form, whose eigenvalues are `values`, at no set lengths.
// A real block of order 2 gets the real and imaginary parts of its first value's vector. It reports
// as a dominant loop.
template <class T>
void trevc(const Blas& blas, const Francis<T>& schur, const Eigenvalue* values, const Matrix<T>& x);

}  // namespace tensor::linalg
