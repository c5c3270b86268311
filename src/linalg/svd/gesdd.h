#pragma once

// The SVD of one matrix. A wide one is taken as its adjoint, and a tall one starts with QR.

#include <cstdint>
#include <optional>

#include "linalg/eigh/divide_and_conquer.h"
#include "linalg/qr/condensed.h"
#include "linalg/qr/tsqr.h"

namespace tensor::linalg {

struct SvdShape {
  int64_t rows;
  int64_t columns;
  bool wants_u;
  bool wants_v;
  bool full;
};

template <class T>
class Gesdd {
 public:
  Gesdd(Arena& arena, const SvdShape& shape);

  // False unless the matrix is finite. It reports as a dominant loop.
  bool run(const Blas& blas, const Operand& matrix, DType dtype, bool with_vectors);

  const Matrix<T>& u() const { return is_wide_ ? shorter_ : longer_; }
  const Matrix<T>& v() const { return is_wide_ ? longer_ : shorter_; }

  // How many values exceed this share of the largest.
  int64_t rank(double tolerance) const;

  double* values;    // descending
  int exponent = 0;  // of a power of two that they lack

 private:
  bool load(const Blas& blas, const Operand& matrix, DType dtype);

  bool is_wide_;
  int64_t order_;
  // The vectors of the shorter side decide the signs, so they are made if any are wanted.
  Vectors most_;
  Matrix<T> longer_;
  Matrix<T> shorter_;
  std::optional<Tsqr<T>> qr_;
  std::byte* qr_room_ = nullptr;
  Matrix<T> a_;
  Reflectors<T> p_;
  Matrix<double> bidiagonal_;
  Condenser<T> condenser_;
  DivideAndConquer<ComponentOf<T>> solver_;
};

}  // namespace tensor::linalg
