// The order in which gemv's two forms take their terms, for large and small products alike.
#if defined(TENSOR_KERNELS_LINALG_GEMV_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_LINALG_GEMV_INL_H
#undef TENSOR_KERNELS_LINALG_GEMV_INL_H
#else
#define TENSOR_KERNELS_LINALG_GEMV_INL_H
#endif

#include "kernels/linalg/gemm.h"
#include "kernels/linalg/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {

// An axpy sums as many terms at a time as it has factors in registers.
template <class T>
inline constexpr int kMostTerms = kIsComplex<T> ? 4 : 8;

// Whether four dot products can be finished side by side, which needs the order in which x86 sums
// a vector's lanes: by halves.
template <class T>
inline constexpr bool kFinishesFour =
    HWY_ARCH_X86 != 0 && std::floating_point<T>&& Simd<T>::kLanes >= 4;

#if HWY_TARGET != HWY_SCALAR

template <class V>
HWY_INLINE auto folded_to_four(V sums) {
  if constexpr (hn::MaxLanes(hn::DFromV<V>()) == 4) {
    return sums;
  } else {
    const hn::Half<hn::DFromV<V>> half;
    return folded_to_four(hn::Add(hn::LowerHalf(half, sums), hn::UpperHalf(half, sums)));
  }
}

// Sums the lanes of each row's vector, and then adds the terms from `k` on, four at a time. Returns
// how far that got.
template <class T, class V>
HWY_INLINE int64_t finish_four(V first, V second, V third, V fourth, const T* const* left,
                               const T* right, int64_t k, int64_t depth, T* totals) {
  static constexpr hn::CappedTag<T, 4> d{};
  using Four = hn::Vec<hn::CappedTag<T, 4>>;
  const auto transpose = [](Four(&rows)[4]) HWY_ATTR {
    const Four lower[] = {hn::ConcatLowerLower(d, rows[2], rows[0]),
                          hn::ConcatLowerLower(d, rows[3], rows[1])};
    const Four upper[] = {hn::ConcatUpperUpper(d, rows[2], rows[0]),
                          hn::ConcatUpperUpper(d, rows[3], rows[1])};
    rows[0] = hn::OddEven(hn::DupEven(lower[1]), lower[0]);
    rows[1] = hn::OddEven(lower[1], hn::DupOdd(lower[0]));
    rows[2] = hn::OddEven(hn::DupEven(upper[1]), upper[0]);
    rows[3] = hn::OddEven(upper[1], hn::DupOdd(upper[0]));
  };
  Four sums = hn::Zero(d);
  if (k > 0) {
    const auto fold = [](Four a, Four b) HWY_ATTR {
      return hn::Add(hn::ConcatLowerLower(d, b, a), hn::ConcatUpperUpper(d, b, a));
    };
    const Four even = fold(folded_to_four(first), folded_to_four(third));
    const Four odd = fold(folded_to_four(second), folded_to_four(fourth));
    sums = hn::Add(hn::OddEven(odd, even), hn::Reverse2(d, hn::OddEven(even, odd)));
  }
  for (; k + 4 <= depth; k += 4) {
    Four terms[4];
    for (int r = 0; r < 4; ++r) terms[r] = hn::LoadU(d, left[r] + k);
    transpose(terms);
    for (int i = 0; i < 4; ++i) sums = plus_product(sums, hn::Set(d, right[k + i]), terms[i]);
  }
  hn::StoreU(sums, d, totals);
  return k;
}

#endif

template <class T, int Rows, int Vectors, class Write>
HWY_INLINE void dot_tile(const GemmTile& product, int64_t row, int64_t column, const Write& write) {
  using S = Stream<T>;
  constexpr int64_t kLanes = S::kLanes;
  const int64_t depth = product.shape.depth;
  const T* right = element_of<T>(product.right, 0, column);
  const T* left[Rows];
  typename S::Vector sums[Rows][Vectors];
  for (int r = 0; r < Rows; ++r) {
    left[r] = row_of<T>(product.left, row + r);
    for (auto& sum : sums[r]) sum = S::broadcast(T());
  }
  int64_t k = 0;
  for (; k + Vectors * kLanes <= depth; k += Vectors * kLanes) {
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      const auto terms = S::load(right + k + v * kLanes);
#pragma GCC unroll 4
      for (int r = 0; r < Rows; ++r) {
        sums[r][v] = plus_product(sums[r][v], terms, S::load(left[r] + k + v * kLanes));
      }
    }
  }
  for (; k + kLanes <= depth; k += kLanes) {
    for (int r = 0; r < Rows; ++r) {
      sums[r][0] = plus_product(sums[r][0], S::load(right + k), S::load(left[r] + k));
    }
  }
#pragma GCC unroll 4
  for (int r = 0; r < Rows; ++r) {
    for (int v = 1; v < Vectors; ++v) sums[r][0] = plus(sums[r][0], sums[r][v]);
  }
  T so_far[Rows];
  if constexpr (Rows == 4 && kFinishesFour<T>) {
    k = finish_four(sums[0][0], sums[1][0], sums[2][0], sums[3][0], left, right, k, depth, so_far);
  } else {
    for (int r = 0; r < Rows; ++r) so_far[r] = k > 0 ? sum_of_lanes(sums[r][0]) : T();
  }
  typename Single<T>::Vector totals[Rows];
  for (int r = 0; r < Rows; ++r) totals[r] = Single<T>::broadcast(so_far[r]);
#pragma GCC unroll 1
  for (; k < depth; ++k) {
    for (int r = 0; r < Rows; ++r) {
      totals[r] = plus_product(totals[r], Single<T>::load(right + k), Single<T>::load(left[r] + k));
    }
  }
#pragma GCC unroll 4
  for (int r = 0; r < Rows; ++r) {
    write(totals[r], element_of<T>(product.result, row + r, column));
  }
}

// Calls write(a Single's vector, its place) for each element of the result.
template <class T, class Write>
HWY_INLINE void for_each_dot(const GemmTile& product, const Write& write) {
  for (int64_t row = 0; row < product.shape.rows;) {
    const bool whole = row + kTileRows <= product.shape.rows;
    for (int64_t column = 0; column < product.shape.columns; ++column) {
      if (whole) {
        dot_tile<T, kTileRows, 2>(product, row, column, write);
      } else {
        dot_tile<T, 1, 4>(product, row, column, write);
      }
    }
    row += whole ? kTileRows : 1;
  }
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
