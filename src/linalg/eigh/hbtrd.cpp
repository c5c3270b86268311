#include <algorithm>

#include "kernels/scalar/arithmetic.h"
#include "linalg/eigh/band.h"
#include "linalg/qr/reflectors.h"

namespace tensor::linalg {

// Each reflector clears one column of a bulge, and makes the next bulge a bandwidth further down.
// The rest of a bulge is left for the following sweeps, as in Lang's method.
template <class T>
void Hbtrd<T>::run(const Context& context, const Matrix<T>& diagonals, double* d, double* e) const {
  const int64_t n = diagonals.rows;
  const int64_t b = diagonals.columns - 1;
  const Matrix<T> a{band_, n, n, 2 * b - 1};
  for (int64_t j = 0; j < n; ++j) {
    for (int64_t k = 0; k < 2 * b; ++k) a(j + k, j) = k <= b ? diagonals(j, k) : 0;
  }
  T* __restrict v = v_;
  T* __restrict w = w_;
  for (int64_t sweep = 0; sweep < n; ++sweep) {
    for (int64_t column = sweep, top = sweep + 1; top + 1 < n; column = top, top += b) {
      const int64_t length = std::min(b, n - top);
      const int64_t height = std::min(2 * b, n - top);
      std::copy_n(&a(top, column), length, v);
      const Reflection<T> h = make_short_reflector(v, length);
      clear(&a(top, column), {0, length});
      a(top, column) = h.beta;

      for (int64_t j = column + 1; j < top; ++j) {
        T* x = &a(top, j);
        T dot = 0;
        for (int64_t i = 0; i < length; ++i) dot += conjugate(v[i]) * x[i];
        dot *= conjugate(h.tau);
        for (int64_t i = 0; i < length; ++i) x[i] -= dot * v[i];
      }

      // The diagonal block changes from both sides, and the one below it from the right.
      clear(w, {0, height});
      for (int64_t j = 0; j < length; ++j) {
        const T* x = &a(top, top + j);
        T dot = std::real(x[j]) * v[j];
        for (int64_t i = j + 1; i < length; ++i) dot += conjugate(x[i]) * v[i];
        w[j] += dot;
        for (int64_t i = j + 1; i < height; ++i) w[i] += x[i] * v[j];
      }
      double product = 0;
      for (int64_t i = 0; i < length; ++i) product += std::real(conjugate(v[i]) * w[i]);
      for (int64_t i = 0; i < height; ++i) w[i] *= h.tau;
      for (int64_t i = 0; i < length; ++i) w[i] -= 0.5 * squared(h.tau) * product * v[i];
      for (int64_t j = 0; j < length; ++j) {
        T* x = &a(top, top + j);
        for (int64_t i = j; i < length; ++i) x[i] -= v[i] * conjugate(w[j]);
        for (int64_t i = j; i < height; ++i) x[i] -= w[i] * conjugate(v[j]);
      }
    }
    d[sweep] = std::real(a(sweep, sweep));
    e[sweep] = scalar::abs(a(sweep + 1, sweep));
    context.checkpoint(n * n - (n - sweep) * (n - sweep), n * n);
  }
}

template class Hbtrd<double>;
template class Hbtrd<std::complex<double>>;

}  // namespace tensor::linalg
