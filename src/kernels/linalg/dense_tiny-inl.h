// LU, Cholesky and their solves for orders so small that the matrix stays in scalar registers.
#if defined(TENSOR_KERNELS_LINALG_DENSE_TINY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_LINALG_DENSE_TINY_INL_H
#undef TENSOR_KERNELS_LINALG_DENSE_TINY_INL_H
#else
#define TENSOR_KERNELS_LINALG_DENSE_TINY_INL_H
#endif

#include "kernels/linalg/getrf_small-inl.h"
#include "kernels/linalg/getrs_small-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {

// Calls body(an integral constant) for each of kBegin to kEnd, so that no index is left to run
// time.
template <int kBegin, int kEnd, class Body>
HWY_INLINE void unrolled(const Body& body) {
  if constexpr (kBegin < kEnd) {
    body(std::integral_constant<int, kBegin>());
    unrolled<kBegin + 1, kEnd>(body);
  }
}

template <class T, int N>
HWY_INLINE void store_square(const T (&a)[N][N], const SmallFactors& factors) {
  T* to = reinterpret_cast<T*>(factors.elements);
  for (int i = 0; i < N; ++i) {
    for (int j = 0; j < N; ++j) to[i * small_ld(N) + j] = a[i][j];
  }
}

template <class T, int N>
SmallSizes getrf_tiny(const Tile& matrix, const SmallFactors& factors, double* norm) {
  T a[N][N];
  for (int i = 0; i < N; ++i) {
    for (int j = 0; j < N; ++j) a[i][j] = *element_of<T>(matrix, i, j);
  }
  if (norm != nullptr) {
    double largest = 0;
    for (int j = 0; j < N; ++j) {
      double sum = std::abs(a[0][j]);
      for (int i = 1; i < N; ++i) sum += std::abs(a[i][j]);
      largest = std::max(largest, sum);
    }
    *norm = largest;
  }
  int64_t* pivots = factors.pivots;
  PivotSizes<T> sizes;
  T greatest = 0;
  unrolled<0, N>([&](auto step) HWY_ATTR {
    int chosen = step;
    T largest = std::abs(a[step][step]);
    for (int i = step + 1; i < N; ++i) {
      if (std::abs(a[i][step]) > largest) chosen = i;
      largest = std::max(largest, std::abs(a[i][step]));
    }
    pivots[step] = chosen;
    // Branches, because a caller's next matrix mostly swaps as its last one did.
    unrolled<step + 1, N>([&](auto i) HWY_ATTR {
      if (i != chosen) return;
      for (int j = 0; j < N; ++j) std::swap(a[step][j], a[i][j]);
    });
    sizes.include(a[step][step]);
    for (int i = step + 1; i < N; ++i) {
      greatest = std::max(greatest, std::abs(a[step][i]));
      a[i][step] /= a[step][step];
      for (int j = step + 1; j < N; ++j) a[i][j] = minus_product(a[i][j], a[i][step], a[step][j]);
    }
  });
  store_square(a, factors);
  const SmallSizes found = sizes.of_lu();
  return {found.least_pivot, std::max<double>(found.greatest, norm != nullptr ? 0 : greatest)};
}

template <class T, int N>
SmallSizes potrf_tiny(const Tile& matrix, const SmallFactors& factors, double* norm) {
  T a[N][N];
  double sums[N]{};
  double largest = 0;
  unrolled<0, N>([&](auto i) HWY_ATTR {
    a[i][i] = *element_of<T>(matrix, i, i);
    sums[i] += walk_upper_row<T>(matrix, N, i, [&](int64_t j, T value) HWY_ATTR {
      a[i][j] = value;
      sums[j] += std::abs(value);
    });
    largest = std::max(largest, sums[i]);
  });
  *norm = largest;
  // The root of a pivot that is not positive is 0 or NaN, which the sizes show.
  PivotSizes<T> sizes;
  unrolled<0, N>([&](auto step) HWY_ATTR {
    sizes.include(a[step][step] = root_of(a[step][step]));
    const T inverse = 1 / a[step][step];
    for (int j = step + 1; j < N; ++j) a[j][step] = a[step][j] *= inverse;
    for (int i = step + 1; i < N; ++i) {
      a[i][i] -= a[step][i] * a[step][i];
      for (int j = i + 1; j < N; ++j) a[i][j] = minus_product(a[i][j], a[step][i], a[step][j]);
    }
  });
  store_square(a, factors);
  return sizes.of_cholesky();
}

template <class T, int N>
bool getrs_tiny(const SmallFactors& factors, const SmallSolve& solve) {
  constexpr int64_t kLd = small_ld(N);
  const bool is_lu = factors.pivots != nullptr;
  const int64_t columns = solve.columns;
  if (solve.by_reciprocals || columns > kLd || (is_lu && solve.adjoint))
    return getrs_padded<T>(factors, solve);
  const T* a = reinterpret_cast<const T*>(factors.elements);
  int64_t rows[kLd];
  find_rows(factors.pivots, N, rows);
  T solved[kLd][N];
#pragma GCC unroll 1
  for (int64_t column = 0; column < columns; ++column) {
    T x[N];
    for (int i = 0; i < N; ++i) {
      x[i] = *element_of<T>(solve.rhs, rows[i], column);
      for (int k = 0; k < i; ++k) x[i] = minus_product(x[i], a[i * kLd + k], x[k]);
      if (!is_lu) x[i] /= a[i * kLd + i];
    }
    for (int i = N - 1; i >= 0; --i) {
      for (int k = N - 1; k > i; --k) x[i] = minus_product(x[i], a[i * kLd + k], x[k]);
      solved[column][i] = x[i] /= a[i * kLd + i];
    }
    if (!std::isfinite(x[0]) && !solve.writes_anything) return false;
  }
  const Tile solution = solve.solution;
#pragma GCC unroll 1
  for (int64_t column = 0; column < columns; ++column) {
    for (int i = 0; i < N; ++i) *element_of<T>(solution, i, column) = solved[column][i];
  }
  return true;
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
