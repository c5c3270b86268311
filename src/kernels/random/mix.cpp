#include "kernels/random/mix.h"

#include <algorithm>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/random/mix.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

template <class T>
void mix(const T* runs, int64_t stride, const T* weights, int64_t count, T* sums) {
  using S = Simd<T>;
  constexpr int64_t kLanes = S::kLanes;
  constexpr int64_t kVectors = std::min<int64_t>(kMixed<T> / kLanes, 8);
#pragma GCC unroll 1
  for (int64_t first = 0; first < kMixed<T>; first += kVectors * kLanes) {
    typename S::Vector totals[kVectors];
    for (int64_t v = 0; v < kVectors; ++v) totals[v] = S::load(sums + first + v * kLanes);
    for (int64_t k = 0; k < count; ++k) {
      for (int64_t v = 0; v < kVectors; ++v) {
        totals[v] = hn::Add(totals[v], hn::Mul(S::broadcast(weights[k]),
                                               S::load(runs + k * stride + first + v * kLanes)));
      }
    }
    for (int64_t v = 0; v < kVectors; ++v) S::store(totals[v], sums + first + v * kLanes);
  }
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

template <class T>
MixKernel<T> mix_kernel(Isa isa) {
  return TENSOR_DISPATCH(isa, mix<T>);
}

template MixKernel<float> mix_kernel(Isa isa);
template MixKernel<double> mix_kernel(Isa isa);

}  // namespace tensor::kernels
#endif
