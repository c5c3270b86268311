#pragma once

// Householder's QR of one matrix, which becomes its reflectors. R goes to another, which starts as
// zeros. Both ways report as a dominant loop.

#include <cstdint>

#include "linalg/qr/reflectors.h"

namespace tensor::linalg {

template <class T>
void geqrf(const Blas& blas, const Matrix<T>& a, T* taus, const Matrix<T>& r);

// With column pivoting.
template <class T>
class Geqp3 {
 public:
  Geqp3(Arena& arena, int64_t columns)
      : order(arena.take<int64_t>(columns)),
        lengths_(arena.take<double>(columns)),
        measured_(arena.take<double>(columns)) {}

  // Column j counts as 2 to the power of exponents[j] times as long as it is, unless they are null.
  // Given `rows`, it swaps rows too, as Powell and Reid do, and swaps those labels with them.
  void run(const Blas& blas, const Matrix<T>& a, T* taus, const Matrix<T>& r, const int* exponents,
           int64_t* rows = nullptr) const;

  int64_t* order;  // of the columns

 private:
  int64_t longest(Range columns, const int* exponents) const;

  double* lengths_;   // of what is left of each column
  double* measured_;  // when that was last summed
};

}  // namespace tensor::linalg
