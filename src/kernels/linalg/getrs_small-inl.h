// Solves with the factors of one small matrix, with vectors along the right-hand side's rows.
#if defined(TENSOR_KERNELS_LINALG_GETRS_SMALL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_LINALG_GETRS_SMALL_INL_H
#undef TENSOR_KERNELS_LINALG_GETRS_SMALL_INL_H
#else
#define TENSOR_KERNELS_LINALG_GETRS_SMALL_INL_H
#endif

#include <array>
#include <cstring>

#include "kernels/linalg/dense_small.h"
#include "kernels/linalg/pivoting-inl.h"
#include "kernels/linalg/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {

// Row i of L U is row rows[i] of the matrix.
HWY_INLINE void find_rows(const int64_t* pivots, int64_t order, int64_t* rows) {
  constexpr int64_t kRun = 4;
  for (int64_t first = 0; first < order; first += kRun) {
    for (int64_t i = first; i < first + kRun; ++i) rows[i] = i;
  }
  for (int64_t i = 0; pivots != nullptr && i + 1 < order; ++i) std::swap(rows[i], rows[pivots[i]]);
}

template <class T, int64_t kWidth>
HWY_INLINE void copy_row(const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step,
                         int64_t columns) {
  using S = Capped<T, kWidth>;
  int64_t j = 0;
  if (kWidth > 1 && from_step == sizeof(T) && to_step == sizeof(T)) {
    for (; j < kWidth && j + int64_t{S::kLanes} <= columns; j += S::kLanes)
      S::store(S::load(reinterpret_cast<const T*>(from) + j), reinterpret_cast<T*>(to) + j);
  }
#pragma GCC unroll 1
  for (; j < columns; ++j) std::memcpy(to + j * to_step, from + j * from_step, sizeof(T));
}

// Solves in place for rows of kWidth columns. The value solved last is used last.
template <class T, int64_t kWidth>
HWY_NOINLINE void substitute(const Tile& triangle, int64_t order, bool upper, bool unit,
                             const SmallSolve& solve, T* x) {
  using S = Capped<T, std::min(kWidth, kPanelSteps)>;
  using Row = StripRow<T, std::min<int>(kWidth / S::kLanes, 4), S>;
  const int64_t sign = upper ? -1 : 1;
  const int64_t first = upper ? order - 1 : 0;
  for (int64_t j = 0; j < (kWidth > Row::kColumns ? solve.columns : 1); j += Row::kColumns) {
    Row sums = Row::nothing();
    for (int64_t i = first; i != first + sign * order; i += sign) {
      const Row previous = sums;
      sums = Row::load(x + i * kWidth + j);
      if (i != first) {
        const int64_t last = i - sign;
#pragma GCC unroll 1
        for (int64_t k = first; k != last; k += sign)
          sums.subtract(*element_of<T>(triangle, i, k), Row::load(x + k * kWidth + j));
        sums.subtract(*element_of<T>(triangle, i, last), previous);
      }
      const T pivot = *element_of<T>(triangle, i, i);
      if (!unit && solve.by_reciprocals) {
        for (auto& sum : sums.part) sum = scaled_by(sum, 1 / pivot);
      } else if (!unit) {
        for (auto& sum : sums.part) sum = quotient(sum, hn::Set(S::d, pivot));
      }
      sums.store(x + i * kWidth + j);
    }
  }
}

template <class T, int64_t kWidth>
HWY_NOINLINE bool getrs_padded(const SmallFactors& factors, const SmallSolve& solve) {
  const int64_t order = factors.order;
  const int64_t columns = kWidth == 1 ? 1 : solve.columns;
  const bool is_lu = factors.pivots != nullptr;
  const bool adjoint = is_lu && solve.adjoint;

  std::array<int64_t, kLargestSmallOrder> rows;
  find_rows(factors.pivots, order, rows.data());

  alignas(kCacheLine) std::array<T, kLargestSmallOrder * kWidth> x;
#pragma GCC unroll 1
  for (int64_t i = 0; i < order; ++i) {
    if (kWidth > 1) std::fill_n(&x[i * kWidth], kWidth, T());
    copy_row<T, kWidth>(solve.rhs.at(adjoint ? i : rows[i], 0), solve.rhs.column_step,
                        reinterpret_cast<std::byte*>(&x[i * kWidth]), sizeof(T), columns);
  }
  const int64_t ld = small_ld(order) * int64_t{sizeof(T)};
  const Tile triangles{factors.elements, adjoint ? int64_t{sizeof(T)} : ld,
                       adjoint ? ld : int64_t{sizeof(T)}};
  substitute<T, kWidth>(triangles, order, false, is_lu && !adjoint, solve, x.data());
  substitute<T, kWidth>(triangles, order, true, adjoint, solve, x.data());
  // NaN and infinity spread to the row that is solved last.
  using S = Capped<T, std::min(kWidth, kPanelSteps)>;
  for (int64_t j = 0; j < columns; j += S::kLanes) {
    const auto last = S::load(&x[j]);
    if (!hn::AllTrue(S::d, is_zero(hn::Sub(last, last))) && !solve.writes_anything) return false;
  }
#pragma GCC unroll 1
  for (int64_t i = 0; i < order; ++i) {
    copy_row<T, kWidth>(reinterpret_cast<std::byte*>(&x[i * kWidth]), sizeof(T),
                        solve.solution.at(adjoint ? rows[i] : i, 0), solve.solution.column_step,
                        columns);
  }
  return true;
}

template <class T>
bool getrs_padded(const SmallFactors& factors, const SmallSolve& solve) {
  if (solve.columns == 1) return getrs_padded<T, 1>(factors, solve);
  if (solve.columns <= 8) return getrs_padded<T, 8>(factors, solve);
  if (solve.columns <= 16) return getrs_padded<T, 16>(factors, solve);
  return getrs_padded<T, kLargestSmallOrder>(factors, solve);
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
