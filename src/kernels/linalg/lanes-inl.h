// A small matrix in each lane of a vector, and Householder's QR of it.
#if defined(TENSOR_KERNELS_LINALG_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_LINALG_LANES_INL_H
#undef TENSOR_KERNELS_LINALG_LANES_INL_H
#else
#define TENSOR_KERNELS_LINALG_LANES_INL_H
#endif

#include <limits>

#include "kernels/linalg/small_decompositions.h"
#include "kernels/linalg/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {

template <class V>
HWY_INLINE V weighted(V a, V factor) {
  return hn::Mul(a, factor);
}

template <class V>
HWY_INLINE Complex<V> weighted(Complex<V> a, V factor) {
  return scaled(a, factor);
}

template <class V>
HWY_INLINE V plus_square(V sum, V a) {
  return hn::MulAdd(a, a, sum);
}

template <class V>
HWY_INLINE V plus_square(V sum, Complex<V> a) {
  return hn::MulAdd(a.im, a.im, hn::MulAdd(a.re, a.re, sum));
}

template <class V>
HWY_INLINE V real_part(V a) {
  return a;
}

template <class V>
HWY_INLINE V real_part(Complex<V> a) {
  return a.re;
}

template <class T>
struct Lanes {
  using Real = ComponentOf<T>;
  using Limits = std::numeric_limits<Real>;
  using E = typename Simd<T>::Vector;
  using V = typename Simd<Real>::Vector;
  using Mask = hn::Mask<typename Simd<Real>::D>;

  static constexpr typename Simd<Real>::D d{};
  static constexpr int64_t kWidth = Simd<T>::kLanes;
  // Independent vectors, which hide the latency of each other's roots and quotients.
  static constexpr int64_t kVectors = 4;
  static constexpr int64_t kCount = kVectors * kWidth;

  static HWY_INLINE V all(Real value) { return hn::Set(d, value); }
  static HWY_INLINE V square(E a) { return plus_square(all(0), a); }

  // A step that does nothing for a lane can still change the sign of its zeros, so that must not
  // count.
  static HWY_INLINE V with_sign_of(V size, V x) { return hn::CopySign(size, hn::Add(x, all(0))); }

  static HWY_INLINE E element(V real) {
    if constexpr (kIsComplex<T>) {
      return {real, all(0)};
    } else {
      return real;
    }
  }

  // The power of two at or below a magnitude, kept where its reciprocal is normal too.
  static HWY_INLINE V binade(V size) {
    const V power = hn::And(size, all(Limits::infinity()));
    return hn::Min(hn::Max(power, all(Limits::min())), all(1 / Limits::min()));
  }

  static HWY_INLINE V reciprocal_of_power(V power) {
    const hn::RebindToUnsigned<decltype(d)> bits;
    const auto one = hn::BitCast(bits, all(1));
    return hn::BitCast(d, hn::Sub(hn::Add(one, one), hn::BitCast(bits, power)));
  }

  // Column-major.
  struct Matrix {
    E& operator()(int64_t row, int64_t column) const { return start[column * rows + row]; }
    E* column(int64_t index) const { return start + index * rows; }
    E* end() const { return column(columns); }

    E* start;
    int64_t rows;
    int64_t columns;
  };

  // The group's row-major runs, from some lane on. An adjoint has its steps swapped.
  struct Runs {
    Runs(const std::byte* runs, int64_t vector, int64_t columns, bool is_adjoint = false)
        : start(reinterpret_cast<T*>(const_cast<std::byte*>(runs)) + vector * kWidth),
          row_step(is_adjoint ? kCount : columns * kCount),
          column_step(is_adjoint ? columns * kCount : kCount),
          sign(is_adjoint ? -1 : 1) {}

    HWY_INLINE E get(int64_t row, int64_t column) const {
      return turned(Simd<T>::load(start + row * row_step + column * column_step));
    }
    HWY_INLINE void set(int64_t row, int64_t column, E value) const {
      Simd<T>::store(turned(value), start + row * row_step + column * column_step);
    }
    HWY_INLINE E turned(E value) const {
      if constexpr (kIsComplex<T>) value.im = hn::Mul(value.im, all(sign));
      return value;
    }

    T* start;
    int64_t row_step;
    int64_t column_step;
    Real sign;
  };

  static HWY_NOINLINE void read(const Runs& from, const Matrix& a) {
    for (int64_t j = 0; j < a.columns; ++j) {
      for (int64_t i = 0; i < a.rows; ++i) a(i, j) = from.get(i, j);
    }
  }

  static HWY_NOINLINE void write(const Matrix& a, const Runs& to) {
    for (int64_t j = 0; j < a.columns; ++j) {
      for (int64_t i = 0; i < a.rows; ++i) to.set(i, j, a(i, j));
    }
  }

  static HWY_NOINLINE void report(Mask lanes, SmallStatus status, SmallStatus* statuses) {
    Real chosen[kWidth];
    hn::StoreU(hn::IfThenElseZero(lanes, all(1)), d, chosen);
    for (int64_t lane = 0; lane < kWidth; ++lane) {
      if (chosen[lane] != 0 && statuses[lane] == SmallStatus::done) statuses[lane] = status;
    }
  }

  // The largest part of each matrix. It reports those that are not finite.
  static HWY_NOINLINE V largest(const Matrix& a, SmallStatus* statuses) {
    V most = all(0);
    V spoilt = all(0);
    for (const E* x = a.start; x != a.end(); ++x) {
      most = hn::Max(most, magnitude(*x));
      spoilt = plus_square(spoilt, minus(*x, *x));
    }
    if (!hn::AllFalse(d, hn::IsNaN(spoilt)))
      report(hn::IsNaN(spoilt), SmallStatus::not_finite, statuses);
    return most;
  }

  static HWY_NOINLINE V length(const E* x, int64_t count) {
    V size = all(0);
    for (int64_t i = 0; i < count; ++i) size = hn::Max(size, magnitude(x[i]));
    const V shrink = reciprocal_of_power(binade(size));
    V squares = all(0);
    for (int64_t i = 0; i < count; ++i) squares = plus_square(squares, weighted(x[i], shrink));
    return hn::Mul(hn::Sqrt(squares), binade(size));
  }

  static HWY_NOINLINE void set_identity(const Matrix& a) {
    for (int64_t j = 0; j < a.columns; ++j) {
      for (int64_t i = 0; i < a.rows; ++i) a(i, j) = element(all(i == j ? 1 : 0));
    }
  }

  // Applies I - tau v v^H to the columns from `first`. The elements of v after row k's 1 are at
  // `v`.
  static HWY_INLINE void reflect(const Matrix& a, int64_t first, int64_t k, const E* v, E tau) {
    for (int64_t j = first; j < a.columns; ++j) {
      E* x = a.column(j);
      E sum = x[k];
      for (int64_t i = k + 1; i < a.rows; ++i) sum = plus_product(sum, conjugate(v[i]), x[i]);
      sum = times(sum, tau);
      x[k] = minus(x[k], sum);
      for (int64_t i = k + 1; i < a.rows; ++i) x[i] = minus_product(x[i], sum, v[i]);
    }
  }

  // Step k of geqr2, which leaves a real number on the diagonal. Returns tau.
  static HWY_NOINLINE E eliminate(const Matrix& a, int64_t k) {
    E* x = a.column(k);
    V size = all(0);
    for (int64_t i = k + 1; i < a.rows; ++i) size = hn::Max(size, magnitude(x[i]));
    const Mask is_done = hn::And(is_zero(size), is_zero(minus(x[k], element(real_part(x[k])))));
    if (hn::AllTrue(d, is_done)) return element(all(0));

    const V unit = binade(hn::Max(size, magnitude(x[k])));
    const V shrink = reciprocal_of_power(unit);
    V squares = all(0);
    for (int64_t i = k; i < a.rows; ++i) squares = plus_square(squares, weighted(x[i], shrink));
    const E alpha = weighted(x[k], shrink);
    const V beta =
        choose(is_done, all(1), hn::Neg(with_sign_of(hn::Sqrt(squares), real_part(alpha))));
    const E gap = choose(is_done, element(all(1)), minus(alpha, element(beta)));
    const E tau = weighted(gap, hn::IfThenZeroElse(is_done, hn::Div(all(-1), beta)));
    const E factor = reciprocal(gap);
    x[k] = choose(is_done, x[k], element(hn::Mul(beta, unit)));
    for (int64_t i = k + 1; i < a.rows; ++i) x[i] = times(weighted(x[i], shrink), factor);
    reflect(a, k + 1, k, x, conjugate(tau));
    return tau;
  }

  // The Q that leaves R with no negative number on its diagonal.
  static HWY_NOINLINE void form_q(const Matrix& a, const E* taus, const Matrix& q) {
    set_identity(q);
    for (int64_t k = std::min(a.rows, a.columns); k-- > 0;) {
      q(k, k) = element(with_sign_of(all(1), real_part(a(k, k))));
      if (!hn::AllTrue(d, is_zero(taus[k]))) reflect(q, k, k, a.column(k), taus[k]);
    }
  }
};

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
