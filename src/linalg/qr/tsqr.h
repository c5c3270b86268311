#pragma once

// The QR factors of one matrix of any shape. A tall one is cut into leaves, whose triangles are
// stacked and factored in turn: Demmel and others' TSQR. That keeps the work in the caches, gives
// threads their shares, and stops rounding errors from growing with the rows.

#include <array>
#include <cstdint>

#include "base/small_vector.h"
#include "linalg/qr/geqrf.h"

namespace tensor::linalg {

// Making one writes nothing, so it can be laid over factors that are kept.
template <class T>
class Tsqr {
 public:
  Tsqr(Arena& arena, int64_t rows, int64_t columns);

  // Scales each column to a largest part near 1. False unless all are finite.
  bool load(const Blas& blas, const Operand& matrix, DType dtype) const;

  void factor(const Blas& blas, bool pivots) const;

  // Column j of R belongs to this one of the matrix, divided by 2 to the power of its exponent.
  int64_t source(int64_t j) const { return pivoting_.order[j]; }
  int exponent(int64_t j) const { return exponents_[source(j)]; }
  const Matrix<T>& r() const { return r_; }  // its diagonal is not negative

  // Takes what `apply` needs for up to so many columns.
  std::byte* reserve(Arena& arena, int64_t columns) const;

  // c = Q c or Q^H c, for the square Q. It reports as a dominant loop.
  void apply(const Blas& blas, const Matrix<T>& c, std::byte* room, bool adjoint,
             Zeros zeros = Zeros::anywhere) const;

  // Q's first columns, at least as many as R has rows.
  void form_q(const Blas& blas, const Matrix<T>& q, std::byte* room, bool pivoted) const;

 private:
  struct Level {
    Matrix<T> matrix;
    T* taus;
    int64_t leaves;
  };

  // Each level has at most an eighth of the rows of the one below.
  static constexpr size_t kMostLevels = 20;

  Range leaf_rows(const Level& level, int64_t leaf) const;
  Reflectors<T> reflectors(const Level& level, int64_t leaf) const;
  template <class Body>
  void for_each_leaf(const Blas& blas, const Level& level, int64_t columns, const Body& body) const;

  int64_t leaf_length_;
  SmallVector<Level, kMostLevels> levels_;
  Matrix<T> r_;
  int* exponents_;
  bool* flips_;  // whether each row of R was negated
  Geqp3<T> pivoting_;
};

}  // namespace tensor::linalg
