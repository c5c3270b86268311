#pragma once

// Householder's reductions to tridiagonal, bidiagonal and Hessenberg form. Each step reads the rest
// of the matrix once. Its update of rank 2 waits for those of a whole panel, and goes through gemm.
// All take a matrix whose largest part is near 1, and report as a dominant loop.

#include <cstdint>

#include "linalg/qr/reflectors.h"

namespace tensor::linalg {

template <class T>
class Condenser {
 public:
  Condenser(Arena& arena, int64_t rows, int64_t columns);

  // hetrd: A = Q T Q^H. The matrix is whole, and becomes Q's reflectors.
  Reflectors<T> tridiagonalize(const Blas& blas, const Matrix<T>& a, double* d, double* e);

  // gebrd: A = Q B P^H, for an upper B. The matrix is not wide, and becomes Q's reflectors. P's go
  // to `p`, unless that has no columns.
  Reflectors<T> bidiagonalize(const Blas& blas, const Matrix<T>& a, double* d, double* e,
                              const Reflectors<T>& p);

  // gehrd: A = Q H Q^H. The matrix becomes H, and Q's reflectors go to `vectors`.
  Reflectors<T> reduce_to_hessenberg(const Blas& blas, const Matrix<T>& a,
                                     const Matrix<T>& vectors);

 private:
  // The matrix as it stands is A - left right^H, over the first `pending_` columns of both.
  void begin(const Matrix<T>& a);
  void blank_next_pair() const;
  void end_step(const Blas& blas, const Matrix<T>& a, int64_t first_row, int64_t done, bool lower);

  // y -= to from^H v, over these rows of each panel
  void correct(const Blas& blas, const Matrix<T>& from, Range from_rows, const T* v,
               const Matrix<T>& to, Range to_rows, T* y) const;
  // The same where v is an axis.
  void correct(const Blas& blas, const Matrix<T>& from, int64_t axis, const Matrix<T>& to,
               Range to_rows, T* y) const;

  template <class Body>
  void sum_parts(const Blas& blas, int64_t elements, Range rows, T* y, const Body& body) const;
  void dots_and_combine(const Blas& blas, const kernels::Columns<T>& a, const T* v, T* dots,
                        const T* weights, bool chained, T* y) const;

  Matrix<T> left_;
  Matrix<T> right_;
  Matrix<T> partial_sums_;
  T* taus_;
  T* weights_;
  T* column_;
  T* row_;
  int64_t panel_ = 0;
  int64_t pending_ = 0;
};

}  // namespace tensor::linalg
