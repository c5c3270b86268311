// LU and Cholesky of one small matrix, with each row padded to whole vectors.
#if defined(TENSOR_KERNELS_LINALG_GETRF_SMALL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_LINALG_GETRF_SMALL_INL_H
#undef TENSOR_KERNELS_LINALG_GETRF_SMALL_INL_H
#else
#define TENSOR_KERNELS_LINALG_GETRF_SMALL_INL_H
#endif

#include <array>
#include <bit>
#include <cmath>

#include "kernels/linalg/dense_small.h"
#include "kernels/linalg/pivoting-inl.h"
#include "kernels/linalg/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {

// Sizes compare as these do, with NaN the greatest, and without a branch to mispredict.
template <class T>
HWY_INLINE auto size_bits(T value) {
  using Bits = hwy::MakeUnsigned<T>;
  return static_cast<Bits>(std::bit_cast<Bits>(value) & ~hwy::SignMask<T>());
}

// The extremes of some pivots, with NaN as infinite.
template <class T>
class PivotSizes {
 public:
  HWY_INLINE void include(T pivot) {
    least_ = std::min(least_, size_bits(pivot));
    greatest_ = std::max(greatest_, size_bits(pivot));
  }

  HWY_INLINE SmallSizes of_lu() const { return {size_of(least_), size_of(greatest_)}; }
  HWY_INLINE SmallSizes of_cholesky() const {
    return {size_of(least_) * size_of(least_), size_of(greatest_) * size_of(greatest_)};
  }

 private:
  using Bits = hwy::MakeUnsigned<T>;

  static HWY_INLINE double size_of(Bits bits) {
    return std::bit_cast<T>(std::min(bits, hwy::ExponentMask<T>()));
  }

  Bits least_ = ~Bits{0};
  Bits greatest_ = 0;
};

// Calls visit(column, element) for row i of an upper triangle, right of its diagonal. Returns what
// the row adds to its own column's sum, as lange finds it.
template <class T, class Visit>
HWY_INLINE double walk_upper_row(const Tile& matrix, int64_t order, int64_t i, const Visit& visit) {
  constexpr int kSums = kNormSums<T>;
  double totals[kSums]{};
  const auto add = [&](int64_t j, double& total) HWY_ATTR {
    const T element = *element_of<T>(matrix, i, j);
    visit(j, element);
    total += std::abs(element);
  };
  int64_t j = i + 1;
  for (; j + kSums <= order; j += kSums) {
    for (int lane = 0; lane < kSums; ++lane) add(j + lane, totals[lane]);
  }
  for (int left = 1; left < kSums && j < order; ++left) add(j++, totals[0]);
  for (int lane = 1; lane < kSums; ++lane) totals[0] += totals[lane];
  return totals[0] + std::abs(*element_of<T>(matrix, i, i));
}

template <class T>
HWY_INLINE T root_of(T value) {
  return hn::GetLane(hn::Sqrt(hn::Set(Single<T>::d, value)));
}

// A square whose rows are kLd apart. While it is factored they are written in whole vectors, since
// a load that spans several stores must wait for them to reach the cache.
template <class T, int64_t kLd>
class Square {
 public:
  using S = Capped<T, std::min(kLd, kPanelSteps)>;
  using Vector = typename S::Vector;
  static constexpr int64_t kLanes = S::kLanes;
  static constexpr int64_t kPanel = std::min(kLd, kPanelSteps);

  HWY_INLINE explicit Square(const SmallFactors& factors)
      : elements_(reinterpret_cast<T*>(factors.elements)), order_(factors.order) {}

  HWY_INLINE SmallSizes getrf(const Tile& matrix, int64_t* pivots, double* norm) const {
    load(matrix);
    if (norm != nullptr) *norm = largest_column_sum({});
    if constexpr (kLd > kPanel) {
      eliminate({0, kPanel}, pivots);
      for (int64_t i = 1; i < kPanel; ++i) update<true>(i, i, row(i), 1);
      for (int64_t i = kPanel; i < order_; ++i) update<false>(i, kPanel, row(i), 1);
      eliminate({kPanel, order_}, pivots);
    } else {
      eliminate({0, order_}, pivots);
    }
    // NaN and infinity spread from any element to a later pivot.
    PivotSizes<T> sizes;
    auto greatest = hn::Zero(S::d);
#pragma GCC unroll 1
    for (int64_t i = 0; i < order_; ++i) {
      sizes.include(row(i)[i]);
      if (norm != nullptr) continue;
      const int64_t first = vector_of(i);
      const auto own = hn::IfThenZeroElse(hn::FirstN(S::d, i - first), S::load(row(i) + first));
      greatest = hn::Max(greatest, hn::Abs(own));
      for (int64_t j = first + kLanes; j < kLd && j < order_; j += kLanes)
        greatest = hn::Max(greatest, hn::Abs(S::load(row(i) + j)));
    }
    if (norm == nullptr) sizes.include(hn::GetLane(hn::MaxOfLanes(S::d, greatest)));
    return sizes.of_lu();
  }

  HWY_INLINE SmallSizes potrf(const Tile& given, double* norm) const {
    const Tile matrix = given;
    // The diagonal stays apart, since its terms are rounded twice.
    std::array<T, kLd> diagonal{};
    Sums own{};
#pragma GCC unroll 1
    for (int64_t i = 0; i < order_; ++i) {
      T* to = row(i);
      for (int64_t j = 0; j < kLd; j += kLanes) S::store(hn::Zero(S::d), to + j);
      own[i] = walk_upper_row<T>(matrix, order_, i, [&](int64_t j, T value) { to[j] = value; });
      diagonal[i] = *element_of<T>(matrix, i, i);
    }
    *norm = largest_column_sum(own);
    if (!finish_rows<0>(std::min(order_, kPanel), diagonal.data())) return {0, 0};
    if constexpr (kLd > kPanel) {
      for (int64_t i = kPanel; i < order_; ++i) {
        update<false>(i, kPanel, row(0) + i, kLd);
        diagonal[i] += row(i)[i];
      }
      if (!finish_rows<kPanel>(order_, diagonal.data())) return {0, 0};
    }
    PivotSizes<T> sizes;
    for (int64_t i = 0; i < order_; ++i) {
      sizes.include(row(i)[i] = diagonal[i]);
#pragma GCC unroll 2
      for (int64_t k = 0; k < i; ++k) row(i)[k] = row(k)[i];
    }
    return sizes.of_cholesky();
  }

 private:
  using Sums = std::array<double, kLd>;

  HWY_INLINE T* row(int64_t i) const { return elements_ + i * kLd; }

  // The start of the vector that holds a column.
  static HWY_INLINE int64_t vector_of(int64_t column) {
    return kLanes == kLd ? 0 : column & -kLanes;
  }

  HWY_INLINE void load(const Tile& given) const {
    const Tile matrix = given;
    for (int64_t i = 0; i < order_; ++i) {
      int64_t j = 0;
      if (matrix.column_step == sizeof(T)) {
        for (; j + kLanes <= order_ && j < kLd; j += kLanes)
          S::store(S::load(row_of<T>(matrix, i) + j), row(i) + j);
      }
      for (int64_t blank = 0; blank < kLd; blank += kLanes) {
        if (blank >= j) S::store(hn::Zero(S::d), row(i) + blank);
      }
#pragma GCC unroll 1
      for (; j < order_; ++j) row(i)[j] = *element_of<T>(matrix, i, j);
    }
  }

  // Of the magnitudes, with one last term for each. A NaN may be lost, but the pivots show it.
  HWY_INLINE double largest_column_sum(const Sums& last_terms) const {
    const hn::CappedTag<double, kPanel> wide;
    const hn::Rebind<T, decltype(wide)> narrow;
    auto largest = hn::Zero(wide);
    for (int64_t j = 0; j < order_; j += hn::MaxLanes(wide)) {
      auto sums = hn::Zero(wide);
#pragma GCC unroll 1
      for (int64_t i = 0; i < order_; ++i) {
        const auto sizes = hn::Abs(hn::LoadU(narrow, row(i) + j));
        if constexpr (std::is_same_v<T, double>) {
          sums = hn::Add(sums, sizes);
        } else {
          sums = hn::Add(sums, hn::PromoteTo(wide, sizes));
        }
      }
      largest = hn::Max(largest, hn::Add(sums, hn::LoadU(wide, &last_terms[j])));
    }
    return hn::GetLane(hn::MaxOfLanes(wide, largest));
  }

  // getf2 on a panel's columns. Each step finds the next one's pivot as it goes.
  HWY_INLINE void eliminate(Range steps, int64_t* pivots) const {
    int64_t chosen = steps.begin;
    decltype(size_bits(T())) largest = 0;
    const auto consider = [&](int64_t i, T value) HWY_ATTR {
      const auto size = size_bits(value);
      chosen += (i - chosen) & -static_cast<int64_t>(size > largest);
      largest = std::max(largest, size);
    };
#pragma GCC unroll 1
    for (int64_t i = steps.begin; i < order_; ++i) consider(i, row(i)[steps.begin]);
    for (int64_t step = steps.begin; step < steps.end; ++step) {
      pivots[step] = chosen;
      if (step + 1 == order_) return;
      T* top = row(step);
      const T pivot = row(chosen)[step];
      const T beside = row(chosen)[step + 1];
      for (int64_t j = 0; j < kLd; j += kLanes) {
        const Vector lower = S::load(row(chosen) + j);
        S::store(S::load(top + j), row(chosen) + j);
        S::store(lower, top + j);
      }
      const int64_t first = vector_of(step);
      const auto finished = hn::FirstN(S::d, step - first);
      const auto reached = hn::FirstN(S::d, step - first + 1);
      const Vector terms = S::load(top + first);
      chosen = step + 1;
      largest = 0;
#pragma GCC unroll 1
      for (int64_t i = step + 1; i < order_; ++i) {
        T* own = row(i);
        const T factor = own[step] / pivot;
        consider(i, minus_product(own[step + 1], factor, beside));
        const Vector factors = hn::Set(S::d, factor);
        const Vector old = S::load(own + first);
        S::store(
            choose(reached, choose(finished, old, factors), minus_product(old, factors, terms)),
            own + first);
        if constexpr (kLanes == kPanel) continue;
#pragma GCC unroll 1
        for (int64_t j = first + kLanes; j < steps.end; j += kLanes)
          S::store(minus_product(S::load(own + j), factors, S::load(top + j)), own + j);
      }
    }
  }

  // Takes multiples of the first `depth` rows from row i's second panel: one by one as trsm does,
  // or as gemm does, in one sum.
  template <bool kOneByOne>
  HWY_INLINE void update(int64_t i, int64_t depth, const T* factors, int64_t step) const {
    using Row = StripRow<T, std::min<int>(kPanel / kLanes, 4), S>;
    for (int64_t j = kPanel; j < order_; j += Row::kColumns) {
      Row own = Row::load(row(i) + j);
      Row sums;
      for (auto& sum : sums.part) sum = hn::Zero(S::d);
#pragma GCC unroll 4
      for (int64_t k = 0; k < depth; ++k) {
        const Vector factor = hn::Set(S::d, factors[k * step]);
        const Row terms = Row::load(row(k) + j);
        for (size_t v = 0; v < std::size(sums.part); ++v) {
          if (kOneByOne) own.part[v] = minus_product(own.part[v], factor, terms.part[v]);
          if (!kOneByOne) sums.part[v] = plus_product(sums.part[v], factor, terms.part[v]);
        }
      }
      for (size_t v = 0; v < std::size(sums.part) && !kOneByOne; ++v)
        own.part[v] = minus(own.part[v], sums.part[v]);
      own.store(row(i) + j);
    }
  }

  // potf2 on the rows from kBegin, each from those between. It leaves the roots in `diagonal`, and
  // anything on and left of the square's own. The next pivot is found in scalars, so that it waits
  // for no vector.
  template <int64_t kBegin>
  HWY_INLINE bool finish_rows(int64_t end, T* diagonal) const {
    using Row = StripRow<T, std::min<int>((kLd - kBegin) / kLanes, 4), S>;
    T pivot = diagonal[kBegin];
    for (int64_t step = kBegin;; ++step) {
      if (!(pivot > 0)) return false;
      diagonal[step] = root_of(pivot);
      if (step + 1 == order_) return true;
      const T inverse = 1 / diagonal[step];
      T beside = row(step)[step + 1];
      pivot = diagonal[step + 1];
      int64_t j = (step + 1) & -Row::kColumns;
      Row sums = Row::load(row(step) + j);
#pragma GCC unroll 1
      for (int64_t k = kBegin; k < step; ++k) {
        const T* above = row(k);
        sums.subtract(above[step], Row::load(above + j));
        beside = minus_product(beside, above[step], above[step + 1]);
        pivot -= above[step + 1] * above[step + 1];
      }
      beside *= inverse;
      pivot -= beside * beside;
      while (true) {
        for (auto& sum : sums.part) sum = scaled_by(sum, inverse);
        sums.store(row(step) + j);
        j += Row::kColumns;
        if (Row::kColumns == kLd - kBegin || j >= order_) break;
        sums = Row::load(row(step) + j);
#pragma GCC unroll 1
        for (int64_t k = kBegin; k < step; ++k) sums.subtract(row(k)[step], Row::load(row(k) + j));
      }
      if (step + 1 == end) return true;
    }
  }

  T* elements_;
  int64_t order_;
};

template <class T, int64_t kLd>
SmallSizes getrf_padded(const Tile& matrix, const SmallFactors& factors, double* norm) {
  return Square<T, kLd>(factors).getrf(matrix, factors.pivots, norm);
}

template <class T, int64_t kLd>
SmallSizes potrf_padded(const Tile& matrix, const SmallFactors& factors, double* norm) {
  return Square<T, kLd>(factors).potrf(matrix, norm);
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
