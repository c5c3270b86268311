#pragma once

// Small jobs that several decompositions share.

#include <cstdint>
#include <optional>

#include "linalg/workspace/blas.h"

namespace tensor::linalg {

template <class T>
struct Auxiliary {
  using Real = ComponentOf<T>;

  // The largest real or imaginary part, or NaN unless all are finite.
  static double largest(const Blas& blas, const Matrix<T>& a);

  static void scale(const Blas& blas, const Matrix<T>& a, double factor);

  // Divides by a power of two, so that the largest part is near 2^height. Returns its exponent, or
  // nothing unless all are finite.
  static std::optional<int> normalize(const Blas& blas, const Matrix<T>& a, int height = 0);

  // The same for each column.
  static bool normalize_columns(const Blas& blas, const Matrix<T>& a, int* exponents,
                                int height = 0);

  // The 2-norm of a vector that is zero beside `rows`, without needless underflow.
  static double length(const Blas& blas, const T* x, Range rows);

  // Makes the first of x's largest elements positive. Returns what x was multiplied by.
  static T fix_sign(const Blas& blas, T* x, int64_t count);
  static void fix_signs(const Blas& blas, const Matrix<T>& vectors);

  // Completes a Hermitian matrix from its lower triangle.
  static void mirror(const Blas& blas, const Matrix<T>& a);

  // Of a square, in place.
  static void take_adjoint(const Blas& blas, const Matrix<T>& a);

  // x = R^-1 x or R^-H x, for an upper triangle with a real diagonal. Any blocks will do.
  static void trsm(const Blas& blas, const Matrix<T>& r, bool adjoint, const Matrix<T>& x);

  static void trtri(const Blas& blas, const Matrix<T>& r, const Matrix<T>& inverse);
};

}  // namespace tensor::linalg
