#pragma once

// The Schur form of a large Hessenberg matrix, by Braman, Byers and Mathias's two methods:
// aggressive early deflation, and chains of small bulges whose reflectors reach most of the matrix
// through gemm.

#include <cstdint>

#include "linalg/eig/francis.h"
#include "linalg/qr/condensed.h"

namespace tensor::linalg {

template <class T>
class Hseqr {
 public:
  // Unless it is `multishift`, Francis's algorithm does it all.
  Hseqr(Arena& arena, int64_t order, bool multishift);

  // As Francis::reduce. It reports as a dominant loop.
  bool run(const Blas& blas, const Matrix<T>& h, const Matrix<T>& z);

 private:
  // Returns how many of the window's rows are left, or -1 on failure.
  int64_t deflate_early(const Blas& blas, Range active, Range window);
  int64_t move_unconverged_up(const Francis<T>& schur, T spike) const;
  void restore_hessenberg(const Blas& blas, const Francis<T>& schur, int64_t left, T& spike);
  void collect_shifts(const Francis<T>& schur, int64_t left);
  void sweep(const Blas& blas, Range active) const;

  // Applies the similarity `u` of a window to the rows above `top`, the columns past it, and z.
  void update_beside(const Blas& blas, Range active, Range window, int64_t top,
                     const Matrix<T>& u) const;
  void multiply_in_place(const Blas& blas, const Matrix<T>& x, const Matrix<T>& u,
                         bool from_left) const;

  int64_t most_bulges_;
  int64_t usual_window_;
  Matrix<T> h_{};
  Matrix<T> z_{};
  Matrix<T> window_;
  Matrix<T> similarity_;
  Matrix<T> bordered_;
  Matrix<T> reflectors_;
  Condenser<T> condenser_;
  T* product_;
  ShiftPair* shifts_;
  int64_t bulges_ = 0;
};

}  // namespace tensor::linalg
