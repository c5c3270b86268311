#include "kernels/linalg/pivoted_tbsm.h"

#include <algorithm>
#include <complex>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/pivoted_tbsm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/pivoting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

// Columns of one system.
template <class S>
struct Columns {
  using T = typename S::Element;

  // The vectors that share each load of a coefficient.
  static constexpr int kVectors = S::kLanes == 1 || kIsComplex<T> ? 1 : 4;

  static HWY_INLINE int64_t coefficient_run(int64_t /*width*/) { return 1; }
  static HWY_INLINE int64_t coefficient_lane(int64_t /*lane*/) { return 0; }
  static HWY_INLINE auto coefficient(const T* at) { return S::broadcast(*at); }

  // Puts `own` in the row that the step swaps with, and returns what was there.
  static HWY_INLINE auto exchange(typename S::Vector own, const T* distance, int64_t /*terms*/,
                                  T* x, int64_t row_step) {
    T* other = x + static_cast<int64_t>(std::real(*distance)) * row_step;
    const auto found = S::load(other);
    S::store(own, other);
    return found;
  }
};

// A system in each lane.
template <class S>
struct Interleaved {
  using T = typename S::Element;

  static constexpr int kVectors = 1;

  static HWY_INLINE int64_t coefficient_run(int64_t width) { return width; }
  static HWY_INLINE int64_t coefficient_lane(int64_t lane) { return lane; }
  static HWY_INLINE auto coefficient(const T* at) { return S::load(at); }

  static HWY_INLINE auto exchange(typename S::Vector own, const T* distance, int64_t terms, T* x,
                                  int64_t row_step) {
    const auto distances = real_part(S::load(distance));
    auto found = own;
    for (int64_t offset = 1; offset <= terms; ++offset) {
      const auto chosen = hn::Eq(distances, hn::Set(S::d, static_cast<LaneOf<T>>(offset)));
      const auto other = S::load(x + offset * row_step);
      found = choose(chosen, other, found);
      S::store(choose(chosen, own, other), x + offset * row_step);
    }
    return found;
  }
};

// One step in adjacent vectors of its row.
template <class S, class Layout, bool SwapsFirst, int Vectors, class T = typename S::Element>
HWY_INLINE void take_step(const T* coefficients, int64_t ld, int64_t terms, T* x, int64_t width) {
  using Row = StripRow<T, Vectors, S>;
  Row own = Row::load(x);
  const auto exchange = [&](int64_t row_step) HWY_ATTR {
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      own.part[v] = Layout::exchange(own.part[v], coefficients, terms, x + v * S::kLanes, row_step);
    }
  };
  if constexpr (SwapsFirst) {
    exchange(width);
    for (int64_t offset = 1; offset <= terms; ++offset) {
      const auto factor = Layout::coefficient(coefficients + offset * ld);
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) {
        T* later = x + offset * width + v * S::kLanes;
        S::store(minus_product(S::load(later), factor, own.part[v]), later);
      }
    }
  } else {
    for (int64_t offset = terms; offset > 0; --offset) {
      const auto factor = Layout::coefficient(coefficients + offset * ld);
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) {
        own.part[v] =
            minus_product(own.part[v], factor, S::load(x - offset * width + v * S::kLanes));
      }
    }
    own.store(x);
    exchange(-width);
  }
  own.store(x);
}

template <class S, class Layout, bool SwapsFirst>
void take_steps(const PivotedSteps& given, std::byte* bytes, int64_t given_width) {
  using T = typename S::Element;
  const PivotedSteps steps = given;
  // Known at compile time, a single column needs no loop across it.
  const int64_t width = S::kLanes < Simd<T>::kLanes ? 1 : given_width;
  const int64_t run = Layout::coefficient_run(width);
  const int64_t ld = steps.ld * run;
  for (int64_t step = 0; step < steps.count; ++step) {
    const int64_t terms =
        std::min(steps.bandwidth, SwapsFirst ? steps.room - step : steps.room + step);
    const T* coefficients = reinterpret_cast<const T*>(steps.coefficients) + step * run;
    T* x = reinterpret_cast<T*>(bytes) + step * width;
    int64_t lane = 0;
    if constexpr (Layout::kVectors > 1) {
      constexpr int64_t kBlock = Layout::kVectors * S::kLanes;
      for (; lane + kBlock <= width; lane += kBlock) {
        take_step<S, Layout, SwapsFirst, Layout::kVectors>(coefficients, ld, terms, x + lane,
                                                           width);
      }
    }
    for (; lane < width; lane += S::kLanes) {
      take_step<S, Layout, SwapsFirst, 1>(coefficients + Layout::coefficient_lane(lane), ld, terms,
                                          x + lane, width);
    }
  }
}

template <class S, template <class> class Layout>
constexpr PivotedKernel kBothWays{take_steps<S, Layout<S>, true>, take_steps<S, Layout<S>, false>};

template <class T>
struct Find {
  static constexpr PivotedTbsmKernels kKernels{.column = kBothWays<Capped<T, 1>, Columns>,
                                               .strip = kBothWays<Simd<T>, Columns>,
                                               .interleaved = kBothWays<Simd<T>, Interleaved>};
};

}  // namespace

const PivotedTbsmKernels& find_pivoted_tbsm(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const PivotedTbsmKernels& pivoted_tbsm_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_pivoted_tbsm)(dtype);
}

}  // namespace tensor::kernels
#endif
