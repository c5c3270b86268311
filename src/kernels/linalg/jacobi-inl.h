// Jacobi's rotations on a small matrix in each lane. A lane that has converged turns by exactly 0.
#if defined(TENSOR_KERNELS_LINALG_JACOBI_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_LINALG_JACOBI_INL_H
#undef TENSOR_KERNELS_LINALG_JACOBI_INL_H
#else
#define TENSOR_KERNELS_LINALG_JACOBI_INL_H
#endif

#include "kernels/linalg/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {

template <class T>
struct Jacobi : Lanes<T> {
  using L = Lanes<T>;
  using L::all, L::d, L::element, L::kVectors, L::square;
  using typename L::E, typename L::Limits, typename L::Mask, typename L::Matrix, typename L::Real,
      typename L::V;

  // Matrices are scaled to this size, which leaves their fourth powers most room underneath.
  static constexpr Real kSize = power_of_two<Real>(Limits::max_exponent / 6);
  static constexpr Real kEpsilon = Limits::epsilon();
  // An element or a column's length below this cannot matter.
  static constexpr Real kNegligible = kSize * kEpsilon * kEpsilon;
  // Eight are typical.
  static constexpr int kMostSweeps = 40;

  struct Work {
    Matrix a;
    Matrix v;
    V* values;
    SmallStatus* statuses;
    V unit;
  };

  static HWY_INLINE V unscaled(const Work& work, V value) {
    return hn::Mul(hn::Mul(value, all(1 / kSize)), work.unit);
  }

  // What diagonalises [first, off; conj(off), second] in the lanes that are `active`.
  struct Rotation {
    Rotation() = default;
    HWY_INLINE Rotation(V first, V second, E off, Mask active) {
      const V half = hn::Mul(hn::Sub(second, first), all(0.5));
      const V radius = hn::Sqrt(hn::MulAdd(half, half, square(off)));
      const V sum = hn::Add(hn::Abs(half), radius);
      const V inverse =
          hn::IfThenElseZero(active, reciprocal(hn::Sqrt(hn::Mul(hn::Add(radius, radius), sum))));
      const V sign = L::with_sign_of(all(1), half);
      cosine = choose(active, hn::Mul(sum, inverse), all(1));
      sine = weighted(off, hn::Mul(inverse, sign));
      shift = hn::Mul(hn::Mul(square(sine), hn::Add(radius, radius)), sign);
      shift = hn::IfThenElseZero(active, shift);
    }

    HWY_INLINE void apply(E& x, E& y) const {
      const E old = x;
      x = minus_product(weighted(old, cosine), conjugate(sine), y);
      y = plus_product(weighted(y, cosine), sine, old);
    }

    HWY_INLINE void apply(const Matrix& a, int64_t p, int64_t q) const {
      E* x = a.column(p);
      E* y = a.column(q);
      for (int64_t i = 0, rows = a.rows; i < rows; ++i) apply(x[i], y[i]);
    }

    V cosine;
    E sine;
    V shift;  // from the first to the second
  };

  static HWY_NOINLINE void start(Work& work) {
    work.unit = L::binade(L::largest(work.a, work.statuses));
    const V shrink = L::reciprocal_of_power(work.unit);
    for (E* x = work.a.start; x != work.a.end(); ++x)
      *x = weighted(weighted(*x, shrink), all(kSize));
    L::set_identity(work.v);
  }

  // Cyclic sweeps. `plan(work, p, q, rotation)` gives the lanes that need it, and all of a pair's
  // rotations are planned before `turn(work, p, q, rotation)` applies any.
  template <class Plan, class Turn>
  static HWY_INLINE void sweep(Work* works, int64_t count, const Plan& plan, const Turn& turn) {
    int64_t order = 0;
    for (int64_t k = 0; k < count; ++k) {
      start(works[k]);
      order = works[k].a.columns;
    }
    for (int sweeps = 1, turned = 1; turned != 0 && sweeps <= kMostSweeps; ++sweeps) {
      turned = 0;
      for (int64_t p = 0; p < order; ++p) {
        for (int64_t q = p + 1; q < order; ++q) {
          Rotation rotations[kVectors];
          int needed = 0;
          for (int64_t k = 0; k < count; ++k) {
            const Mask active = plan(works[k], p, q, rotations[k]);
            if (hn::AllFalse(d, active)) continue;
            needed |= 1 << k;
            if (sweeps == kMostSweeps)
              L::report(active, SmallStatus::not_converged, works[k].statuses);
          }
          for (int64_t k = 0; k < count; ++k) {
            if ((needed >> k & 1) != 0) turn(works[k], p, q, Rotation(rotations[k]));
          }
          turned |= needed;
        }
      }
    }
  }

  // Orders the values, and the columns of `v` and `a` with them.
  static HWY_NOINLINE void sort(const Work& work, const Matrix& a, bool descending) {
    V* values = work.values;
    for (int64_t end = 1; end < work.v.columns; ++end) {
      for (int64_t j = end; j > 0; --j) {
        const V first = values[j - 1];
        const Mask swaps = descending ? hn::Lt(first, values[j]) : hn::Gt(first, values[j]);
        values[j - 1] = choose(swaps, values[j], first);
        values[j] = choose(swaps, first, values[j]);
        for (const Matrix& columns : {work.v, a}) {
          for (E *x = columns.column(j - 1), *y = x + columns.rows, *stop = y; x != stop;
               ++x, ++y) {
            const E old = *x;
            *x = choose(swaps, *y, old);
            *y = choose(swaps, old, *y);
          }
        }
      }
    }
  }

  // The two-sided method, for Hermitian matrices. Values ascend.
  static HWY_INLINE void diagonalize(Work* works, int64_t count) {
    const auto plan = [](const Work& work, int64_t p, int64_t q, Rotation& rotation) HWY_ATTR {
      const V first = real_part(work.a(p, p));
      const V second = real_part(work.a(q, q));
      const V noise = hn::MulAdd(hn::Abs(hn::Mul(first, second)), all(kEpsilon * kEpsilon / 4),
                                 all(kNegligible * kNegligible));
      const Mask active = hn::Gt(square(work.a(p, q)), noise);
      if (!hn::AllFalse(d, active)) rotation = Rotation(first, second, work.a(p, q), active);
      return active;
    };
    const auto turn = [](const Work& work, int64_t p, int64_t q, const Rotation& rotation)
                          HWY_ATTR {
                            const Matrix a = work.a;
                            const E first = minus(a(p, p), element(rotation.shift));
                            const E second = plus(a(q, q), element(rotation.shift));
                            const E off = choose(is_zero(rotation.sine), a(p, q), element(all(0)));
                            for (int64_t i = 0; i < a.rows; ++i) {
                              if (i == p || i == q) continue;
                              E x = a(i, p);
                              E y = a(i, q);
                              rotation.apply(x, y);
                              a(p, i) = conjugate(a(i, p) = x);
                              a(q, i) = conjugate(a(i, q) = y);
                            }
                            a(p, p) = first;
                            a(q, q) = second;
                            a(q, p) = conjugate(a(p, q) = off);
                            rotation.apply(work.v, p, q);
                          };
    sweep(works, count, plan, turn);
    for (const Work* work = works; work != works + count; ++work) {
      for (int64_t j = 0; j < work->a.rows; ++j) work->values[j] = real_part(work->a(j, j));
      sort(*work, {nullptr, 0, 0}, false);
    }
  }

  // Hestenes's one-sided method, which makes the columns orthogonal. Their lengths descend.
  static HWY_INLINE void orthogonalize(Work* works, int64_t count) {
    const Real tolerance = kEpsilon * kEpsilon * static_cast<Real>(works[0].a.rows + 4);
    const auto plan = [&](const Work& work, int64_t p, int64_t q, Rotation& rotation) HWY_ATTR {
      const E* x = work.a.column(p);
      const E* y = work.a.column(q);
      V first = all(0);
      V second = all(0);
      E off = element(all(0));
      for (int64_t i = 0, rows = work.a.rows; i < rows; ++i) {
        first = plus_square(first, x[i]);
        second = plus_square(second, y[i]);
        off = plus_product(off, conjugate(x[i]), y[i]);
      }
      const V noise =
          hn::MulAdd(hn::Mul(first, second), all(tolerance), all(Limits::min() / kEpsilon));
      const Mask active = hn::And(hn::Gt(square(off), noise),
                                  hn::Gt(hn::Min(first, second), all(kNegligible * kNegligible)));
      if (!hn::AllFalse(d, active)) rotation = Rotation(first, second, off, active);
      return active;
    };
    const auto turn = [](const Work& work, int64_t p, int64_t q, const Rotation& rotation)
                          HWY_ATTR {
                            rotation.apply(work.a, p, q);
                            rotation.apply(work.v, p, q);
                          };
    sweep(works, count, plan, turn);
    for (const Work* work = works; work != works + count; ++work) {
      for (int64_t j = 0; j < work->a.columns; ++j) {
        work->values[j] = L::length(work->a.column(j), work->a.rows);
      }
      sort(*work, work->v.rows > 0 ? work->a : Matrix{nullptr, 0, 0}, true);
    }
  }

  // Makes the leading element of each unit vector positive, and turns its partner with it.
  static HWY_NOINLINE void fix_signs(const Matrix& vectors, const Matrix& partners) {
    for (int64_t j = 0; j < vectors.columns; ++j) {
      E* x = vectors.column(j);
      V least = all(0);
      for (int64_t i = 0; i < vectors.rows; ++i) least = hn::Max(least, square(x[i]));
      least = hn::Mul(least, all(static_cast<Real>(kTiedSquares)));
      E leader = x[0];
      for (int64_t i = vectors.rows; i-- > 0;)
        leader = choose(hn::Ge(square(x[i]), least), x[i], leader);

      E phase = element(hn::CopySign(all(1), real_part(leader)));
      if constexpr (kIsComplex<T>)
        phase = scaled(conjugate(leader), reciprocal(hn::Sqrt(square(leader))));
      for (int64_t i = 0; i < vectors.rows; ++i) {
        const Mask leads = is_zero(minus(x[i], leader));
        x[i] = times(x[i], phase);
        if constexpr (kIsComplex<T>) x[i].im = hn::IfThenZeroElse(leads, x[i].im);
        static_cast<void>(leads);
      }
      for (int64_t i = 0; i < partners.rows; ++i) partners(i, j) = times(partners(i, j), phase);
    }
  }
};

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
