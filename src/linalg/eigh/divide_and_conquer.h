#pragma once

// Divide and conquer, down to single elements: Cuppen's for the eigenvalues of a symmetric
// tridiagonal matrix, and Gu and Eisenstat's for the singular values of an upper bidiagonal one.
// Values come from the vectors' first and last rows, which are carried apart in float64. So they
// take O(n^2) time alone, and have the same bits with vectors or without.

#include <cstdint>

#include "kernels/linalg/secular.h"
#include "linalg/workspace/blas.h"

namespace tensor::linalg {

enum class Spectrum : bool { eigenvalues, singular_values };

// Eigenvectors count as right ones.
enum class Vectors : uint8_t { none, right, both };

template <class Real>
class DivideAndConquer {
 public:
  DivideAndConquer(Arena& arena, Spectrum spectrum, int64_t order, Vectors most);

  // The diagonal `d` becomes the values. For vectors, `room` holds order^2 elements. It reports as
  // a dominant loop.
  void run(const Blas& blas, double* d, const double* e, Vectors wanted, Real* room);

  // The index of the value, and of its columns, that has this place in ascending order.
  int64_t ascending(int64_t place) const { return sorted_[place]; }

  // Fills `to` with the vectors whose places start at `first` and change by `step`.
  template <class T>
  void gather(const Blas& blas, const Matrix<Real>& from, int64_t first, int64_t step,
              const Matrix<T>& to) const {
    blas.for_each_column(to.columns, to.rows * sizeof(T), [&](Range some, const Blas&) {
      for (int64_t k = some.begin; k < some.end; ++k) {
        std::copy_n(from.column(ascending(first + k * step)), order_, to.column(k));
        clear(to.column(k), {order_, padded<T>(to.rows)});
      }
    });
  }

  Matrix<Real> right;
  Matrix<Real> left;

 private:
  // Where a column may not be zero.
  enum Support : uint8_t { kTop = 1, kBottom = 2, kBoth = 3, kKept = 4 };

  // Two solved halves, and the element between them.
  struct Merge {
    Range columns;
    int64_t split;     // the first row of the bottom half
    int64_t rows_end;  // of the right vectors, which may have one more row than there are values
    int64_t kept = 0;
    int64_t tops = 0;     // of those kept, how many have the support kTop
    int64_t bottoms = 0;  // and how many kBottom
  };

  void solve(Range columns, bool is_wide, double done, double share);
  void merge(Merge halves, double reach);
  void deflate(Merge& halves, double reach);
  void rotate(const Merge& halves, int64_t into, int64_t from, double c, double s, bool both);
  void group(Merge& halves);
  template <class Move>
  void for_each_displaced(const Merge& halves, const Move& move) const;
  void update_vectors(const Merge& halves, const kernels::SecularEquation& equation, bool is_left);
  void sort(Range columns);

  bool is_singular_;
  int64_t order_;
  const Blas* blas_ = nullptr;
  Vectors wanted_ = Vectors::none;
  double* d_ = nullptr;
  const double* e_ = nullptr;
  Real* room_ = nullptr;

  // By column.
  double* z_;
  double* first_row_;
  double* last_row_;
  uint8_t* supports_;
  int64_t* sorted_;

  // The columns that deflation has kept, by ascending pole and then by support.
  int64_t* kept_;
  int64_t* grouped_;
  enum Array : uint8_t { kD, kZ, kOrigins, kOffsets, kGroupedD, kGroupedZ, kFirst, kLast, kArrays };
  Matrix<double> arrays_;
};

}  // namespace tensor::linalg
