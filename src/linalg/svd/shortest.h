#pragma once

// The shortest solution of least squares whose rank falls short.
//
// The rank is judged on a triangle S with columns of length 1, so its unknowns y are the caller's x
// times weights that may differ vastly. What is left of S after its small singular values are
// dropped fixes some of y in terms of the rest. Of all such y, the QR of those equations times the
// weights finds the one with the shortest x.

#include <cstdint>

#include "linalg/qr/geqrf.h"
#include "linalg/svd/gesdd.h"

namespace tensor::linalg {

// For float64 and complex128.
template <class T>
class ShortestSolution {
 public:
  // For a triangle of this shape, which is not tall, and so many right-hand sides at once. The
  // matrix was rounded to `given`.
  ShortestSolution(Arena& arena, int64_t rows, int64_t columns, int64_t sides, DType given);

  // Returns the rank. Column j was divided by lengths[j] 2^exponents[j]. Unless the rank is that of
  // the columns, it prepares to solve, and overwrites `s`.
  int64_t prepare(const Blas& blas, const Matrix<T>& s, double tolerance, const double* lengths,
                  const int* exponents);

  // Replaces the top of c, a right-hand side for S, with y.
  void solve(const Blas& blas, const Matrix<T>& c) const;

 private:
  void weigh(const double* lengths, const int* exponents) const;
  void find_noise(const Blas& blas) const;
  void write_weighted(const Blas& blas);
  void add_shortest(const Blas& blas, const Matrix<T>& targets, const Matrix<T>& y) const;

  DType given_;
  bool has_dropped_ = false;
  int64_t rank_ = 0;
  Matrix<T> constraints_{};  // becomes reflectors
  Matrix<T> projector_;      // U, for the singular values that are kept
  double* weights_;
  double* noise_;    // in each row of W
  int64_t* places_;  // of each of `weighted_`'s rows, in `choice_.order`
  T* taus_;
  Geqp3<T> choice_;
  Geqp3<T> weighing_;
  Matrix<T> targets_;
  Matrix<T> residuals_;
  Matrix<T> unknowns_;

  // The rest share their memory with the SVD.
  Arena shared_;
  Gesdd<T> svd_;
  Matrix<T> echelon_;  // [R W], where the fixed unknowns are R^-1 Q^H c - W times the free ones
  Matrix<T> weighted_;
  Matrix<T> weighted_r_;
};

}  // namespace tensor::linalg
