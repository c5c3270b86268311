#include "kernels/linalg/swaps.h"

#include <algorithm>
#include <complex>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/swaps.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/pivoting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

// Columns of one system.
template <class S>
struct Shared {
  using T = typename S::Element;

  static HWY_INLINE int64_t coefficient_run(int64_t /*width*/) { return 1; }
  static HWY_INLINE int64_t coefficient_lane(int64_t /*lane*/) { return 0; }
  static HWY_INLINE auto coefficient(const T* at) { return S::broadcast(*at); }

  // Puts `own` in the row that the step swaps with, and returns what was there.
  static HWY_INLINE auto exchange(typename S::Vector own, const T* distance, int64_t /*lags*/, T* x,
                                  int64_t row_step) {
    T* other = x + static_cast<int64_t>(std::real(*distance)) * row_step;
    const auto found = S::load(other);
    S::store(own, other);
    return found;
  }
};

// A system in each lane.
template <class S>
struct Separate {
  using T = typename S::Element;

  static HWY_INLINE int64_t coefficient_run(int64_t width) { return width; }
  static HWY_INLINE int64_t coefficient_lane(int64_t lane) { return lane; }
  static HWY_INLINE auto coefficient(const T* at) { return S::load(at); }

  static HWY_INLINE auto exchange(typename S::Vector own, const T* distance, int64_t lags, T* x,
                                  int64_t row_step) {
    const auto distances = real_part(S::load(distance));
    auto found = own;
    for (int64_t lag = 1; lag <= lags; ++lag) {
      const auto chosen = hn::Eq(distances, hn::Set(S::d, static_cast<LaneOf<T>>(lag)));
      const auto other = S::load(x + lag * row_step);
      found = choose(chosen, other, found);
      S::store(choose(chosen, own, other), x + lag * row_step);
    }
    return found;
  }
};

template <class S, class Lanes, bool SwapsFirst>
void take_steps(const SwapSteps& given, std::byte* bytes, int64_t given_width) {
  using T = typename S::Element;
  const SwapSteps steps = given;
  // Known at compile time, a single column needs no loop across it.
  const int64_t width = S::kLanes < Simd<T>::kLanes ? 1 : given_width;
  const int64_t run = Lanes::coefficient_run(width);
  const int64_t pitch = steps.pitch * run;
  for (int64_t step = 0; step < steps.count; ++step) {
    const int64_t lags = std::min(steps.reach, SwapsFirst ? steps.room - step : steps.room + step);
    for (int64_t lane = 0; lane < width; lane += S::kLanes) {
      const T* coefficients = reinterpret_cast<const T*>(steps.coefficients) + step * run +
                              Lanes::coefficient_lane(lane);
      T* x = reinterpret_cast<T*>(bytes) + step * width + lane;
      auto own = S::load(x);
      if constexpr (SwapsFirst) {
        own = Lanes::exchange(own, coefficients, lags, x, width);
        for (int64_t lag = 1; lag <= lags; ++lag) {
          const auto factor = Lanes::coefficient(coefficients + lag * pitch);
          S::store(minus_product(S::load(x + lag * width), factor, own), x + lag * width);
        }
      } else {
        for (int64_t lag = lags; lag > 0; --lag) {
          const auto factor = Lanes::coefficient(coefficients + lag * pitch);
          own = minus_product(own, factor, S::load(x - lag * width));
        }
        S::store(own, x);
        own = Lanes::exchange(own, coefficients, lags, x, -width);
      }
      S::store(own, x);
    }
  }
}

template <class S, template <class> class Lanes>
constexpr SwapKernel kBothWays{take_steps<S, Lanes<S>, true>, take_steps<S, Lanes<S>, false>};

template <class T>
struct Find {
  static constexpr SwapKernels kKernels{.column = kBothWays<Capped<T, 1>, Shared>,
                                        .strip = kBothWays<Simd<T>, Shared>,
                                        .group = kBothWays<Simd<T>, Separate>};
};

}  // namespace

const SwapKernels& find_swap(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const SwapKernels& swap_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_swap)(dtype);
}

}  // namespace tensor::kernels
#endif
