#pragma once

// The eigenvalues and vectors of one tridiagonal or dense Hermitian matrix, whose largest part is
// near 1. Both report as a dominant loop.

#include <cstdint>
#include <optional>

#include "linalg/eigh/band.h"
#include "linalg/eigh/divide_and_conquer.h"
#include "linalg/qr/condensed.h"

namespace tensor::linalg {

struct Selection {
  int64_t order;
  Range wanted;  // places in ascending order
  bool has_vectors;
  bool bisects;
};

template <class T>
class Stevd {
 public:
  Stevd(Arena& arena, const Selection& selection);

  // Whether it converged.
  bool run(const Blas& blas);

  Matrix<double> diagonals;  // to be filled: the main one, and the one beside it
  double* values;
  Matrix<T> vectors;

 private:
  Selection selection_;
  std::optional<DivideAndConquer<ComponentOf<T>>> all_;
  std::optional<InverseIteration<double>> few_;
};

template <class T>
class Heevd {
 public:
  Heevd(Arena& arena, const Selection& selection);

  bool run(const Blas& blas);

  Matrix<T> matrix;  // to be filled, in both triangles
  Stevd<T> tridiagonal;

 private:
  Condenser<T> condenser_;
};

}  // namespace tensor::linalg
