#include "kernels/linalg/gbtf2.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/gbtf2.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/gbtf2_panel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

// Out of line, so that it is a branch and not a selection on the chain of pivots.
template <class S>
HWY_NOINLINE typename S::Vector without_zeros(typename S::Vector pivots) {
  return choose(is_zero(pivots), S::broadcast(typename S::Element(1)), pivots);
}

// One step for a vector of systems, or for one system if S has one lane. Rows and columns count
// from the pivot.
template <class S>
class Step {
 public:
  using T = typename S::Element;

  HWY_INLINE Step(const ActiveBand& band, int64_t step, int64_t first_lane)
      : elements_{band.diagonals.at(0, step) + first_lane * sizeof(T), band.diagonals.row_step,
                  band.diagonals.column_step - band.diagonals.row_step},
        left_(band.remaining - 1 - step),
        below_(std::min(band.below, left_)) {}

  HWY_INLINE void lu(int64_t above, T* pivot_offsets, FillIn& fill) const {
    const auto offsets = find_pivots();
    S::store(from_real<T>(offsets), pivot_offsets);
    if (!hn::AllTrue(S::d, is_zero(offsets))) swap_rows(offsets, above, fill);
    auto pivots = load(0, 0);
    if (HWY_UNLIKELY(!hn::AllFalse(S::d, is_zero(pivots)))) pivots = without_zeros<S>(pivots);
    for (int64_t row = 1; row <= below_; ++row) {
      const auto multipliers = multiplier(load(row, 0), pivots);
      store(multipliers, row, 0);
      for (int64_t column = 1; column <= fill.bandwidth; ++column) {
        store(minus_product(load(row, column), multipliers, load(0, column)), row, column);
      }
    }
  }

  HWY_INLINE void cholesky() const {
    const auto pivots = real_part(load(0, 0));
    const auto roots = hn::IfThenElseZero(hn::Gt(pivots, hn::Zero(S::d)), hn::Sqrt(pivots));
    store(from_real<T>(roots), 0, 0);
    for (int64_t row = 1; row <= below_; ++row) {
      const auto multipliers = multiplier(load(row, 0), roots);
      store(multipliers, row, 0);
      for (int64_t column = 1; column < row; ++column) {
        store(minus_product(load(row, column), multipliers, mirrored(load(column, 0))), row,
              column);
      }
      store(minus_product(load(row, row), multipliers, mirrored(multipliers)), row, row);
    }
  }

 private:
  using Lanes = hn::Vec<typename S::D>;

  HWY_INLINE typename S::Vector load(int64_t row, int64_t column) const {
    return S::load(reinterpret_cast<const T*>(elements_.at(row, column)));
  }
  HWY_INLINE void store(typename S::Vector values, int64_t row, int64_t column) const {
    S::store(values, reinterpret_cast<T*>(elements_.at(row, column)));
  }
  static HWY_INLINE Lanes lanes_of(int64_t row) {
    return hn::Set(S::d, static_cast<LaneOf<T>>(row));
  }

  // The first of the largest. NaN is chosen only to avoid a zero.
  HWY_INLINE Lanes find_pivots() const {
    Lanes largest = pivot_size(load(0, 0));
    Lanes offsets = hn::Zero(S::d);
    for (int64_t row = 1; row <= below_; ++row) {
      const Lanes size = pivot_size(load(row, 0));
      const auto better = hn::Or(hn::Gt(size, largest), hn::And(hn::IsNaN(size), is_zero(largest)));
      largest = choose(better, size, largest);
      offsets = choose(better, lanes_of(row), offsets);
    }
    return offsets;
  }

  HWY_INLINE void swap_rows(Lanes offsets, int64_t above, FillIn& fill) const {
    for (int64_t row = 1; row <= below_; ++row) {
      const auto chosen = hn::Eq(offsets, lanes_of(row));
      if (hn::AllFalse(S::d, chosen)) continue;
      fill.bandwidth = std::min(std::max(fill.bandwidth, above + row), left_);
      fill.max_pivot_offset = std::max(fill.max_pivot_offset, row);
      for (int64_t column = 0; column <= fill.bandwidth; ++column) {
        const auto top = load(0, column);
        const auto other = load(row, column);
        store(S::kLanes == 1 ? other : choose(chosen, other, top), 0, column);
        store(S::kLanes == 1 ? top : choose(chosen, top, other), row, column);
      }
    }
  }

  Tile elements_;
  int64_t left_;
  int64_t below_;
};

// The kernels work on copies of their arguments, which no store through a vector pointer can alias.

template <class S, int Vectors, bool Cholesky>
void by_steps(const ActiveBand& given, FillIn& carried) {
  const ActiveBand band = given;
  FillIn fill = carried;
  auto* pivots = reinterpret_cast<typename S::Element*>(band.pivots);
  for (int64_t step = 0; step < band.steps; ++step) {
    fill.bandwidth = std::min(std::max(fill.bandwidth - 1, band.above), band.remaining - 1 - step);
#pragma GCC unroll 1
    for (int vector = 0; vector < Vectors; ++vector, pivots += S::kLanes) {
      const Step<S> own(band, step, vector * S::kLanes);
      Cholesky ? own.cholesky() : own.lu(band.above, pivots, fill);
    }
  }
  if constexpr (!Cholesky) carried = fill;
}

template <class T, bool Cholesky>
void by_panels(const ActiveBand& given, FillIn& carried) {
  const ActiveBand band = given;
  FillIn fill = carried;
  for (int64_t step = 0; step < band.steps; step += kGbtf2PanelWidth) {
    Gbtf2Panel<T, kGbtf2PanelWidth> panel(band, step);
    Cholesky ? panel.cholesky() : panel.lu(band, reinterpret_cast<T*>(band.pivots) + step, fill);
  }
  carried = fill;
}

template <class T, bool Cholesky>
constexpr Gbtf2Variants kVariants{by_steps<Capped<T, 1>, 1, Cholesky>, by_panels<T, Cholesky>,
                                  by_steps<Simd<T>, kGroupVectors, Cholesky>};

template <class T>
struct Find {
  static constexpr Gbtf2Kernels kKernels{.lu = kVariants<T, false>,
                                         .cholesky = kVariants<T, true>,
                                         .margin = Simd<T>::kLanes + kGbtf2PanelWidth,
                                         .interleaved_lanes = Simd<T>::kLanes * kGroupVectors};
};

}  // namespace

const Gbtf2Kernels& find_gbtf2(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const Gbtf2Kernels& gbtf2_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_gbtf2)(dtype);
}

}  // namespace tensor::kernels
#endif
