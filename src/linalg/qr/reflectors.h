#pragma once

// Householder's reflectors, H = I - tau v v^H. As in LAPACK, H^H takes a vector to a real multiple
// of its first axis. Unlike there, v is stored whole, with its 1 and the zeros above that.

#include <cstdint>

#include "linalg/workspace/blas.h"

namespace tensor::linalg {

template <class T>
struct Reflection {
  T tau;
  ComponentOf<T> beta;  // what is left of the vector
  T factor;             // that took the rest of it to v
};

// The reflection for a vector whose first element is `alpha`, and whose length is in range.
template <class T>
Reflection<T> reflection_for(T alpha, double other_squares) {
  const double beta = -std::copysign(std::sqrt(squared(alpha) + other_squares), std::real(alpha));
  const WideOf<T> gap = WideOf<T>(alpha) - beta;
  return {narrow<T>(-gap / beta), narrow<ComponentOf<T>>(beta),
          narrow<T>(reciprocal_of_moderate(gap))};
}

// larfg for a few elements anywhere, which become v.
template <class T>
Reflection<T> make_short_reflector(T* x, int64_t count) {
  double squares = 0;
  double others = 0;
  for (int64_t i = 1; i < count; ++i) {
    squares += squared(x[i]);
    others += rough_abs(x[i]);
  }
  Reflection<T> h{0, std::real(x[0]), 0};
  if (others > 0 || std::imag(x[0]) != 0) {
    double unit = 1;
    if (squares < kTinySquares<T>) {
      unit = power_of_two(exponent_of<T>(others + rough_abs(x[0])));
      squares = 0;
      for (int64_t i = 0; i < count; ++i) x[i] /= narrow<ComponentOf<T>>(unit);
      for (int64_t i = 1; i < count; ++i) squares += squared(x[i]);
    }
    h = reflection_for(x[0], squares);
    h.beta *= unit;
    for (int64_t i = 1; i < count; ++i) x[i] *= h.factor;
  }
  x[0] = 1;
  return h;
}

// What a product with reflectors may skip.
enum class Zeros : bool { anywhere, below_diagonal };

// Q = H_0 H_1 ..., where the 1 of reflector j is in row j + offset.
template <class T>
struct Reflectors {
  // larfg for a vector that is zero beside `rows`, and becomes v.
  static Reflection<T> make(const Blas& blas, T* x, Range rows);

  // How many are applied at once, as a product. This fills gemm's strips on every target.
  static constexpr int64_t kBlock = 48;

  // Plans for applying `count` of them to so many columns.
  static void reserve(Arena& arena, int64_t count, int64_t columns);

  // c = Q c or Q^H c, for a c of as many rows as v. It reports as a dominant loop.
  void apply(const Blas& blas, const Matrix<T>& c, bool adjoint,
             Zeros zeros = Zeros::anywhere) const;

  // The same for some of one block's reflectors.
  void apply_block(const Blas& blas, Range some, const Matrix<T>& c, bool adjoint,
                   Zeros zeros) const;

  Matrix<T> v;
  T* taus;
  int64_t offset;

 private:
  void larfb(const Blas& blas, Range some, const Matrix<T>& c, bool adjoint) const;
};

}  // namespace tensor::linalg
