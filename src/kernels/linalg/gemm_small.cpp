#include "kernels/linalg/gemm_small.h"

#include <algorithm>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/gemm_small.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/gemv-inl.h"
#include "kernels/linalg/pivoting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

// Whether some results are finite, judged by their sum. If only that overflows, the caller looks
// for something to repair in vain.
template <class S>
class FiniteCheck {
 public:
  HWY_INLINE FiniteCheck() : sum_(hn::Zero(S::d)) {}

  HWY_INLINE void include(typename S::Vector results) {
    if constexpr (kIsComplex<typename S::Element>) {
      sum_ = hn::Add(sum_, hn::Add(results.re, results.im));
    } else {
      sum_ = hn::Add(sum_, results);
    }
  }

  HWY_INLINE bool passed() const { return hn::AllTrue(S::d, is_zero(hn::Sub(sum_, sum_))); }

 private:
  hn::Vec<typename S::D> sum_;
};

// A vector of columns from `first`, and perhaps another from `second`. Rows past the last repeat
// it.
template <class S, int Vectors>
HWY_NOINLINE bool multiply_columns(const GemmTile& product, int64_t first, int64_t second) {
  using T = typename S::Element;
  const int64_t last = product.shape.rows - 1;
  const int64_t apart = (second - first) * product.right.column_step;
  FiniteCheck<S> check;
  for (int64_t row = 0; row <= last; row += kTileRows) {
    StripRow<T, Vectors, S> sums[kTileRows];
    const std::byte* left[kTileRows];
#pragma GCC unroll 4
    for (int r = 0; r < kTileRows; ++r) {
      left[r] = product.left.at(std::min(row + r, last), 0);
      for (auto& sum : sums[r].part) sum = S::broadcast(T());
    }
    const std::byte* right = product.right.at(0, first);
#pragma GCC unroll 1
    for (int64_t k = product.shape.depth, along = 0; k > 0; --k) {
      typename S::Vector terms[Vectors];
      for (int v = 0; v < Vectors; ++v)
        terms[v] = S::load(reinterpret_cast<const T*>(right + v * apart));
#pragma GCC unroll 4
      for (int r = 0; r < kTileRows; ++r) {
        const auto factor = S::broadcast(*reinterpret_cast<const T*>(left[r] + along));
        for (int v = 0; v < Vectors; ++v)
          sums[r].part[v] = plus_product(sums[r].part[v], factor, terms[v]);
      }
      along += product.left.column_step;
      right += product.right.row_step;
    }
    std::byte* result = product.result.start + row * product.result.row_step;
    const int64_t result_step = product.result.row_step;
#pragma GCC unroll 4
    for (int r = 0; r < kTileRows; ++r, result += result_step) {
      if (row + r > last) break;
      for (int v = 0; v < Vectors; ++v) {
        check.include(sums[r].part[v]);
        S::store(sums[r].part[v], reinterpret_cast<T*>(result) + (v == 0 ? first : second));
      }
    }
  }
  return check.passed();
}

// The last vector overlaps the one before it, which needs neither masks nor padding.
template <class S>
HWY_NOINLINE bool multiply_wide(const GemmTile& product) {
  constexpr int64_t kLanes = S::kLanes;
  // Complex sums take two registers each.
  constexpr int kVectors = kIsComplex<typename S::Element> ? 1 : 2;
  const int64_t last = product.shape.columns - kLanes;
  bool finite = true;
  int64_t column = 0;
  for (; column < last; column += kVectors * kLanes)
    finite &= multiply_columns<S, kVectors>(product, column, std::min(column + kLanes, last));
  if (column < product.shape.columns) finite &= multiply_columns<S, 1>(product, last, last);
  return finite;
}

// Two vectors of each row at a time, which overlap or coincide at its end.
template <class S>
HWY_NOINLINE bool combine_rows(const GemmTile& product) {
  using T = typename S::Element;
  constexpr int64_t kLanes = S::kLanes;
  const auto [rows, columns, depth] = product.shape;
  const int64_t last = columns - kLanes;
  FiniteCheck<S> check;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; column += 2 * kLanes) {
      const int64_t starts[] = {std::min(column, last), std::min(column + kLanes, last)};
      const std::byte* left = product.left.at(row, 0);
      const std::byte* right = product.right.at(0, starts[0]);
      const int64_t apart = (starts[1] - starts[0]) * product.right.column_step;
      auto totals = StripRow<T, 2, S>::nothing();
      for (int64_t first = 0; first < depth; first += kMostTerms<T>) {
        StripRow<T, 2, S> sums{S::broadcast(T()), S::broadcast(T())};
#pragma GCC unroll 1
        for (int64_t k = std::min<int64_t>(kMostTerms<T>, depth - first); k > 0; --k) {
          const auto factor = S::broadcast(*reinterpret_cast<const T*>(left));
          for (int v = 0; v < 2; ++v) {
            const auto terms = S::load(reinterpret_cast<const T*>(right + v * apart));
            sums.part[v] = plus_product(sums.part[v], factor, terms);
          }
          left += product.left.column_step;
          right += product.right.row_step;
        }
        if (first == 0) {
          totals = sums;
        } else {
          totals.add(sums);
        }
      }
      T* result = row_of<T>(product.result, row);
      for (int v = 0; v < 2; ++v) {
        check.include(totals.part[v]);
        S::store(totals.part[v], result + starts[v]);
      }
    }
  }
  return check.passed();
}

template <class T>
HWY_NOINLINE bool take_dots(const GemmTile& product) {
  using S = Single<T>;
  FiniteCheck<S> check;
  for_each_dot<T>(product, [&](auto total, T* to) HWY_ATTR {
    check.include(total);
    S::store(total, to);
  });
  return check.passed();
}

// With the widest vectors that `run` adjacent columns fill.
template <class T, size_t Lanes = Simd<T>::kLanes>
HWY_INLINE bool multiply_strips(const GemmTile& product, int64_t run) {
  using S = Capped<T, Lanes>;
  if constexpr (Lanes > 1) {
    if (run < int64_t{Lanes}) return multiply_strips<T, Lanes / 2>(product, run);
  }
  return product.shape.columns == Lanes ? multiply_columns<S, 1>(product, 0, 0)
                                        : multiply_wide<S>(product);
}

template <class T>
HWY_INLINE bool multiply(GemmForm form, const GemmTile& product) {
  const int64_t run = product.right.column_step == sizeof(T) ? product.shape.columns : 1;
  if (form == GemmForm::strips) return multiply_strips<T>(product, run);
  if (form == GemmForm::dot) return take_dots<T>(product);
  return run >= int64_t{Simd<T>::kLanes} ? combine_rows<Capped<T, Simd<T>::kLanes>>(product)
                                         : combine_rows<Capped<T, 1>>(product);
}

}  // namespace

bool multiply_small(DType dtype, GemmForm form, const GemmTile& product) {
  if (dtype == DType::float64) return multiply<double>(form, product);
  if (dtype == DType::float32) return multiply<float>(form, product);
  if (dtype == DType::complex64) return multiply<std::complex<float>>(form, product);
  return multiply<std::complex<double>>(form, product);
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

bool gemm_small(Isa isa, DType dtype, GemmForm form, const GemmTile& product) {
  return TENSOR_DISPATCH(isa, linalg::multiply_small)(dtype, form, product);
}

}  // namespace tensor::kernels
#endif
