// Dense LU, Cholesky and their solves with a matrix in each lane. Selects stand in for row swaps.
#if defined(TENSOR_KERNELS_LINALG_DENSE_INTERLEAVED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_LINALG_DENSE_INTERLEAVED_INL_H
#undef TENSOR_KERNELS_LINALG_DENSE_INTERLEAVED_INL_H
#else
#define TENSOR_KERNELS_LINALG_DENSE_INTERLEAVED_INL_H
#endif

#include "kernels/linalg/dense.h"
#include "kernels/linalg/pivoting-inl.h"
#include "kernels/linalg/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {

// A whole number of vectors anywhere.
inline constexpr int64_t kDenseLanes = 16;

// One vector's worth of a group's matrices.
template <class T>
struct Slice {
  using S = Simd<T>;
  using Real = ComponentOf<T>;
  using Vector = typename S::Vector;
  using Reals = typename Simd<Real>::Vector;

  HWY_INLINE Vector get(int64_t row, int64_t column) const {
    return S::load(element_of<T>(runs, row, column) + lane);
  }
  HWY_INLINE void set(int64_t row, int64_t column, Vector values) const {
    S::store(values, element_of<T>(runs, row, column) + lane);
  }

  HWY_INLINE Real* pivots_at(const InterleavedFactors& group, int64_t step) const {
    return reinterpret_cast<Real*>(group.pivots) + step * kDenseLanes + lane;
  }

  // Swaps row `step` with each lane's chosen row.
  HWY_NOINLINE void swap(const InterleavedFactors& group, int64_t step, int64_t columns) const {
    const Slice own = *this;
    const Reals chosen = Simd<Real>::load(pivots_at(group, step));
    for (int64_t row = step + 1, order = group.order; row < order; ++row) {
      const auto swapped = hn::Eq(chosen, hn::Set(S::d, static_cast<Real>(row)));
      for (int64_t column = 0; column < columns; ++column) {
        const Vector upper = own.get(step, column);
        const Vector lower = own.get(row, column);
        own.set(step, column, choose(swapped, lower, upper));
        own.set(row, column, choose(swapped, upper, lower));
      }
    }
  }

  // Subtracts a multiple of row `from` from some columns of row `to`.
  HWY_INLINE void eliminate(int64_t to, Vector factor, int64_t from, Range columns) const {
    for (int64_t column = columns.begin; column < columns.end; ++column) {
      set(to, column, minus_product(get(to, column), factor, get(from, column)));
    }
  }

  Tile runs;
  int64_t lane;
};

// In these, the slices take turns at each step, which hides its chain of latencies.

template <class T>
void getrf_interleaved(const InterleavedFactors& given) {
  using S = Simd<T>;
  using Real = ComponentOf<T>;
  const InterleavedFactors group = given;
  for (int64_t step = 0; step < group.order; ++step) {
    for (Slice<T> a{group.elements, 0}; a.lane < kDenseLanes; a.lane += S::kLanes) {
      auto largest = pivot_size(a.get(step, step));
      auto chosen = hn::Set(S::d, static_cast<Real>(step));
      for (int64_t row = step + 1; row < group.order; ++row) {
        const auto size = pivot_size(a.get(row, step));
        const auto better = hn::Or(hn::Gt(size, largest), hn::IsNaN(size));
        largest = choose(better, size, largest);
        chosen = choose(better, hn::Set(S::d, static_cast<Real>(row)), chosen);
      }
      Simd<Real>::store(chosen, a.pivots_at(group, step));
      a.swap(group, step, group.order);
      const auto pivot = choose(is_zero(largest), S::broadcast(T(1)), a.get(step, step));
      for (int64_t row = step + 1; row < group.order; ++row) {
        const auto factor = multiplier(a.get(row, step), pivot);
        a.set(row, step, factor);
        a.eliminate(row, factor, step, {step + 1, group.order});
      }
    }
  }
}

template <class T>
void potrf_interleaved(const InterleavedFactors& given) {
  using S = Simd<T>;
  const InterleavedFactors group = given;
  for (int64_t step = 0; step < group.order; ++step) {
    for (Slice<T> a{group.elements, 0}; a.lane < kDenseLanes; a.lane += S::kLanes) {
      const auto pivot = real_part(a.get(step, step));
      const auto positive = hn::Gt(pivot, hn::Zero(S::d));
      const auto root = hn::IfThenElseZero(positive, hn::Sqrt(pivot));
      a.set(step, step, from_real<T>(root));
      const auto divisor = choose(positive, root, hn::Set(S::d, 1));
      for (int64_t row = group.order - 1; row > step; --row) {
        const auto value = multiplier(a.get(step, row), divisor);
        a.set(step, row, value);
        a.set(row, step, mirrored(value));
        a.eliminate(row, mirrored(value), step, {row, group.order});
      }
    }
  }
}

template <class T>
HWY_NOINLINE void trsm_interleaved(const InterleavedFactors& given, bool upper, bool unit,
                                   Tile solution, int64_t columns) {
  const InterleavedFactors group = given;
  for (int64_t step = 0; step < group.order; ++step) {
    const int64_t row = upper ? group.order - 1 - step : step;
    const int64_t first_solved = upper ? row + 1 : 0;
    for (int64_t lane = 0; lane < kDenseLanes; lane += Simd<T>::kLanes) {
      const Slice<T> a{group.elements, lane};
      const Slice<T> x{solution, lane};
      for (int64_t column = 0; column < columns; ++column) {
        auto sum = x.get(row, column);
        for (int64_t k = first_solved; k < first_solved + step; ++k) {
          sum = minus_product(sum, a.get(row, k), x.get(k, column));
        }
        x.set(row, column, unit ? sum : quotient(sum, a.get(row, row)));
      }
    }
  }
}

template <class T>
HWY_NOINLINE void laswp_interleaved(const InterleavedFactors& group, bool backwards, Tile solution,
                                    int64_t columns) {
  for (int64_t step = 0; step + 1 < group.order; ++step) {
    for (Slice<T> x{solution, 0}; x.lane < kDenseLanes; x.lane += Simd<T>::kLanes) {
      x.swap(group, backwards ? group.order - 2 - step : step, columns);
    }
  }
}

template <class T>
void getrs_interleaved(const InterleavedFactors& group, bool adjoint, const Tile& x,
                       int64_t columns) {
  const bool is_lu = group.pivots != nullptr;
  if (is_lu && !adjoint) laswp_interleaved<T>(group, false, x, columns);
  trsm_interleaved<T>(group, false, is_lu && !adjoint, x, columns);
  trsm_interleaved<T>(group, true, is_lu && adjoint, x, columns);
  if (is_lu && adjoint) laswp_interleaved<T>(group, true, x, columns);
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
