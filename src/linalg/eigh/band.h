#pragma once

// Hermitian band matrices, in float64 or complex128, whose largest part is near 1. Element [j, k]
// of `diagonals` is the matrix's [j + k, j]. Time and memory are linear in the order, but for
// `Hbtrd`'s time.

#include <cstdint>

#include "linalg/workspace/blas.h"

namespace tensor::linalg {

// Reduces a band to a real tridiagonal matrix with the same eigenvalues, by chasing bulges.
template <class T>
class Hbtrd {
 public:
  Hbtrd(Arena& arena, int64_t order, int64_t bandwidth)
      : band_(arena.take<T>(checked_multiply(order, 2 * bandwidth))),
        v_(arena.take<T>(bandwidth)),
        w_(arena.take<T>(2 * bandwidth)) {}

  void run(const Context& context, const Matrix<T>& diagonals, double* d, double* e) const;

 private:
  T* band_;
  T* v_;
  T* w_;
};

// The eigenvalues of a tridiagonal matrix that have these places in ascending order, by bisection.
void stebz(const Blas& blas, const Matrix<double>& diagonals, Range wanted, double* values);

// Eigenvectors for known values, each made orthogonal to all before it.
template <class T>
class InverseIteration {
 public:
  InverseIteration(Arena& arena, int64_t order, int64_t bandwidth, int64_t count);

  // Whether every residual is as small as rounding allows.
  bool run(const Context& context, const Matrix<T>& diagonals, const double* values) const;

  Matrix<T> vectors;

 private:
  T& lu(int64_t row, int64_t column) const {
    return lu_[row * 3 * bandwidth_ + column + bandwidth_];
  }
  void factor(const Context& context, const Matrix<T>& diagonals, double shift,
              double least_pivot) const;
  void solve(T* x) const;
  bool orthonormalize(const Context& context, int64_t index) const;

  int64_t bandwidth_;
  T* lu_;  // by rows, with room for the fill of row swaps
  int64_t* pivots_;
  T* dots_;
};

}  // namespace tensor::linalg
