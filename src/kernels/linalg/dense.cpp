#include "kernels/linalg/dense.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/dense.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/dense_interleaved-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

// Vectors run over the end into the padding, which holds only zeros or NaN.
template <class T>
HWY_INLINE int64_t find_pivot(const T* column, int64_t count) {
  using S = Simd<T>;
  auto largest = hn::Set(S::d, std::numeric_limits<ComponentOf<T>>::denorm_min());
  for (int64_t i = 0; i < count; i += S::kLanes) {
    const auto size = pivot_size(S::load(column + i));
    largest = choose(hn::Gt(size, largest), size, largest);
  }
  largest = hn::MaxOfLanes(S::d, largest);
  for (int64_t i = 0; i < count; i += S::kLanes) {
    const auto smaller = hn::Lt(pivot_size(S::load(column + i)), largest);
    const int64_t lane = hn::FindFirstTrue(S::d, hn::Not(smaller));
    if (lane >= 0) return i + lane < count ? i + lane : 0;
  }
  return 0;
}

template <class T>
void getf2(const Tile& given, int64_t rows, int64_t steps, int64_t* pivots) {
  using S = Stream<T>;
  const Tile columns = given.transposed();
  for (int64_t step = 0; step < steps; ++step) {
    T* own = row_of<T>(columns, step);
    const int64_t chosen = pivots[step] = step + find_pivot(own + step, rows - step);
    typename S::Vector top[kPanelSteps];
#pragma GCC unroll 1
    for (int64_t c = 0; c < steps; ++c) {
      T* column = row_of<T>(columns, c);
      top[c] = S::broadcast(-column[chosen]);
      std::swap(column[step], column[chosen]);
    }
    if (own[step] == T(0)) continue;
    const auto pivot = Simd<T>::broadcast(own[step]);
    for (int64_t i = step + 1; i < rows; i += Simd<T>::kLanes) {
      Simd<T>::store(multiplier(Simd<T>::load(own + i), pivot), own + i);
    }
    for (int64_t i = step + 1; i < rows; i += S::kLanes) {
      const auto multipliers = S::load(own + i);
#pragma GCC unroll 2
      for (int64_t c = step + 1; c < steps; ++c) {
        T* at = row_of<T>(columns, c) + i;
        S::store(plus_product(S::load(at), multipliers, top[c]), at);
      }
    }
  }
}

// Finishes a row of U from the rows above it, as far as whole vectors go.
template <class S, int Vectors, class T = typename S::Element>
HWY_INLINE int64_t finish_row(const Tile& top, int64_t step, ComponentOf<T> inverse,
                              Range columns) {
  using Row = StripRow<T, Vectors, S>;
  int64_t column = columns.begin;
  constexpr int64_t kWidth = Vectors * S::kLanes;
  for (; column + kWidth <= columns.end; column += kWidth) {
    auto sums = Row::load(row_of<T>(top, step) + column);
#pragma GCC unroll 1
    for (int64_t k = 0; k < step; ++k) {
      const auto factor = S::broadcast(-conjugated(row_of<T>(top, k)[step]));
      const Row above = Row::load(row_of<T>(top, k) + column);
      for (int v = 0; v < Vectors; ++v)
        sums.part[v] = plus_product(sums.part[v], factor, above.part[v]);
    }
    for (auto& sum : sums.part) sum = scaled_by(sum, inverse);
    sums.store(row_of<T>(top, step) + column);
  }
  return column;
}

template <class T>
bool potf2(const Tile& given, int64_t steps, int64_t columns) {
  using Real = ComponentOf<T>;
  constexpr int64_t kLanes = Stream<T>::kLanes;
  const Tile top = given;
  for (int64_t step = 0; step < steps; ++step) {
    T* row = row_of<T>(top, step);
    Real pivot = std::real(row[step]);
    for (int64_t k = 0; k < step; ++k) pivot -= std::norm(row_of<T>(top, k)[step]);
    if (!(pivot > 0)) {
      row[step] = 0;
      return false;
    }
    // Vectors keep their places from row to row, so the first may start left of the diagonal.
    const Real root = std::sqrt(pivot);
    const int64_t first = (step + 1) / kLanes * kLanes;
    int64_t done = finish_row<Stream<T>, 4>(top, step, 1 / root, {first, columns});
    done = finish_row<Stream<T>, 1>(top, step, 1 / root, {done, columns});
    if (kLanes > 1 && done < columns) {
      finish_row<Single<T>, 1>(top, step, 1 / root, {std::max(done, step + 1), columns});
    }
    row[step] = root;
  }
  for (int64_t step = 1; step < steps; ++step) {
    for (int64_t k = 0; k < step; ++k)
      row_of<T>(top, step)[k] = conjugated(row_of<T>(top, k)[step]);
  }
  return true;
}

// The value solved last is used last, which keeps the rest of each sum off the chain.
template <class T>
void trsv(const Tile& given, int64_t order, bool upper, bool unit, std::byte* values) {
  using S = Single<T>;
  const int64_t last = upper ? order - 1 : 0;
  const int64_t sign = upper ? -1 : 1;
  const Tile lower{given.at(last, last), sign * given.row_step, sign * given.column_step};
  T* x = reinterpret_cast<T*>(values) + last;
  for (int64_t i = 0; i < order; ++i) {
    auto sum = S::load(x + sign * i);
    for (int64_t k = 0; k < i; ++k) {
      sum = minus_product(sum, S::load(element_of<T>(lower, i, k)), S::load(x + sign * k));
    }
    const T value = S::value(sum);
    const T pivot = *element_of<T>(lower, i, i);
    if constexpr (kIsComplex<T>) {
      using Wide = Simd<T>;
      x[sign * i] =
          unit ? value : S::value(quotient(Wide::broadcast(value), Wide::broadcast(pivot)));
    } else {
      x[sign * i] = unit ? value : value / pivot;
    }
  }
}

template <class T>
struct Find {
  static constexpr DenseKernels kKernels{.getf2 = getf2<T>,
                                         .potf2 = potf2<T>,
                                         .trsv = trsv<T>,
                                         .getrf_interleaved = getrf_interleaved<T>,
                                         .potrf_interleaved = potrf_interleaved<T>,
                                         .getrs_interleaved = getrs_interleaved<T>,
                                         .lanes = kDenseLanes};
};

}  // namespace

const DenseKernels& find_dense(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const DenseKernels& dense_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_dense)(dtype);
}

}  // namespace tensor::kernels
#endif
