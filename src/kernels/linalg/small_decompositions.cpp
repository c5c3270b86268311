#include "kernels/linalg/small_decompositions.h"

#include <algorithm>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/small_decompositions.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/jacobi-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

template <class T>
struct Find : Jacobi<T> {
  using L = Jacobi<T>;
  using L::all, L::element, L::kCount, L::kVectors, L::kWidth;
  using typename L::E, typename L::Matrix, typename L::Real, typename L::Runs, typename L::V,
      typename L::Work;

  static int64_t vectors_used(const SmallGroup& group) { return ceil_divide(group.used, kWidth); }

  static E* work_of(const SmallGroup& group, int64_t vector) {
    const int64_t longer = std::max(group.rows, group.columns);
    const int64_t shorter = std::min(group.rows, group.columns);
    return reinterpret_cast<E*>(group.work) +
           vector * (2 * longer * longer + shorter * shorter + 2 * shorter);
  }

  static HWY_INLINE void write_value(const SmallGroup& group, int64_t vector, int64_t index, V x) {
    hn::StoreU(x, L::d, reinterpret_cast<Real*>(group.values) + index * kCount + vector * kWidth);
  }

  static void qr(const SmallGroup& group) {
    const int64_t steps = std::min(group.rows, group.columns);
    const int64_t inner = group.full ? group.rows : steps;
    const int64_t vectors = vectors_used(group);
    const auto matrix = [&](int64_t vector) {
      return Matrix{work_of(group, vector), group.rows, group.columns};
    };
    V units[kVectors];
    for (int64_t vector = 0; vector < vectors; ++vector) {
      const Matrix a = matrix(vector);
      L::read(Runs(group.matrix, vector, a.columns), a);
      // Sums in a reflection reach a few times the length of a column.
      constexpr Real kRoom = 64;
      const auto is_huge =
          hn::Gt(L::largest(a, group.statuses + vector * kWidth), all(L::Limits::max() / kRoom));
      units[vector] = choose(is_huge, all(kRoom), all(1));
      if (hn::AllFalse(L::d, is_huge)) continue;
      for (E* x = a.start; x != a.end(); ++x) *x = weighted(*x, reciprocal(units[vector]));
    }
    for (int64_t k = 0; k < steps; ++k) {
      for (int64_t vector = 0; vector < vectors; ++vector)
        matrix(vector).end()[k] = L::eliminate(matrix(vector), k);
    }
    for (int64_t vector = 0; vector < vectors; ++vector) {
      const Matrix a = matrix(vector);
      if (group.left != nullptr) {
        const Matrix q{a.end() + steps, a.rows, inner};
        L::form_q(a, a.end(), q);
        L::write(q, Runs(group.left, vector, inner));
      }
      if (group.right == nullptr) continue;
      const Runs r(group.right, vector, a.columns);
      for (int64_t i = 0; i < inner; ++i) {
        const V unit = L::with_sign_of(units[vector], i < steps ? real_part(a(i, i)) : all(1));
        for (int64_t j = 0; j < a.columns; ++j)
          r.set(i, j, j < i ? element(all(0)) : weighted(a(i, j), unit));
      }
    }
  }

  // `a` has the longer side down, and `v` has no rows unless it is wanted.
  static Work work_for(const SmallGroup& group, int64_t vector, bool wants_vectors) {
    const int64_t shorter = std::min(group.rows, group.columns);
    const Matrix a{work_of(group, vector), std::max(group.rows, group.columns), shorter};
    const Matrix v{a.end(), wants_vectors ? shorter : 0, shorter};
    return {a, v, reinterpret_cast<V*>(v.end()), group.statuses + vector * kWidth, all(1)};
  }

  static void eigh(const SmallGroup& group) {
    const int64_t vectors = vectors_used(group);
    Work works[kVectors];
    for (int64_t vector = 0; vector < vectors; ++vector) {
      const Matrix a = (works[vector] = work_for(group, vector, group.left != nullptr)).a;
      const Runs given(group.matrix, vector, a.rows, group.upper);
      for (int64_t j = 0; j < a.rows; ++j) {
        a(j, j) = element(real_part(given.get(j, j)));
        for (int64_t i = j + 1; i < a.rows; ++i) a(j, i) = conjugate(a(i, j) = given.get(i, j));
      }
    }
    L::diagonalize(works, vectors);
    for (int64_t vector = 0; vector < vectors; ++vector) {
      const Work& work = works[vector];
      const Range wanted = group.wanted;
      for (int64_t j = wanted.begin; j < wanted.end && group.values != nullptr; ++j)
        write_value(group, vector, j - wanted.begin, L::unscaled(work, work.values[j]));
      if (group.left == nullptr) continue;
      const Matrix chosen{work.v.column(wanted.begin), work.v.rows, wanted.size()};
      L::fix_signs(chosen, {nullptr, 0, 0});
      L::write(chosen, Runs(group.left, vector, wanted.size()));
    }
  }

  // A wide matrix is taken as its adjoint.
  static HWY_NOINLINE void orthogonalize(const SmallGroup& group, bool wants_vectors, Work* works) {
    for (int64_t vector = 0; vector < vectors_used(group); ++vector) {
      works[vector] = work_for(group, vector, wants_vectors);
      L::read(Runs(group.matrix, vector, group.columns, group.rows < group.columns),
              works[vector].a);
    }
    L::orthogonalize(works, vectors_used(group));
  }

  static void svd(const SmallGroup& group) {
    const bool is_wide = group.rows < group.columns;
    const int64_t steps = std::min(group.rows, group.columns);
    const int64_t vectors = vectors_used(group);
    std::byte* longer = is_wide ? group.right : group.left;
    std::byte* shorter = is_wide ? group.left : group.right;
    Work works[kVectors];
    orthogonalize(group, longer != nullptr || shorter != nullptr, works);
    for (int64_t vector = 0; vector < vectors; ++vector) {
      const Work& work = works[vector];
      for (int64_t j = 0; j < steps && group.values != nullptr; ++j)
        write_value(group, vector, j,
                    group.relative ? work.values[j] : L::unscaled(work, work.values[j]));
      if (work.v.rows > 0) L::fix_signs(work.v, work.a);
      if (shorter != nullptr) L::write(work.v, Runs(shorter, vector, steps, !is_wide));
    }
    if (longer == nullptr) return;

    // QR normalises the columns, and makes up those that have no direction.
    for (int64_t k = 0; k < steps; ++k) {
      for (int64_t vector = 0; vector < vectors; ++vector)
        works[vector].v.start[k] = L::eliminate(works[vector].a, k);
    }
    for (int64_t vector = 0; vector < vectors; ++vector) {
      const Work& work = works[vector];
      const Matrix u{work.v.end(), work.a.rows, group.full ? work.a.rows : steps};
      L::form_q(work.a, work.v.start, u);
      L::fix_signs({u.column(steps), u.rows, u.columns - steps}, {nullptr, 0, 0});
      L::write(u, Runs(longer, vector, is_wide ? u.rows : u.columns, is_wide));
    }
  }

  static void pinv(const SmallGroup& group) {
    Work works[kVectors];
    orthogonalize(group, true, works);
    for (int64_t vector = 0; vector < vectors_used(group); ++vector) {
      const auto& [a, v, values, statuses, unit] = works[vector];
      const V cutoff = hn::Mul(values[0], all(static_cast<Real>(group.tolerance)));
      for (int64_t k = 0; k < a.columns; ++k) {
        const V inverse = hn::IfThenElseZero(hn::Gt(values[k], cutoff), reciprocal(values[k]));
        for (int64_t i = 0; i < a.rows; ++i) a(i, k) = weighted(conjugate(a(i, k)), inverse);
        for (int64_t i = 0; i < v.rows; ++i)
          v(i, k) = weighted(v(i, k), hn::Mul(inverse, all(L::kSize)));
      }
      const Runs result(group.left, vector, group.rows, group.rows < group.columns);
      V spoilt = all(0);
      for (int64_t i = 0; i < v.rows; ++i) {
        for (int64_t j = 0; j < a.rows; ++j) {
          E sum = element(all(0));
          for (int64_t k = 0; k < a.columns; ++k) sum = plus_product(sum, v(i, k), a(j, k));
          sum = weighted(sum, L::reciprocal_of_power(unit));
          spoilt = plus_square(spoilt, minus(sum, sum));
          result.set(i, j, sum);
        }
      }
      L::report(hn::IsNaN(spoilt), SmallStatus::overflowed, statuses);
    }
  }

  static constexpr SmallDecompositionKernels kKernels{qr, eigh, svd, pinv, kCount};
};

}  // namespace

const SmallDecompositionKernels& find_small_decompositions(DType dtype) {
  return kernels_of<Find>(dtype);
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const SmallDecompositionKernels& small_decomposition_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_small_decompositions)(dtype);
}

}  // namespace tensor::kernels
#endif
