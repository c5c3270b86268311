#include "kernels/short_sums.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/short_sums.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// Compilers part the runs with fewer shuffles than Highway's interleaved loads take on AVX-512.
template <class T, int kLength>
void sum_runs(const std::byte* runs, int64_t count, std::byte* results) {
  const T* HWY_RESTRICT values = reinterpret_cast<const T*>(runs);
  T* HWY_RESTRICT totals = reinterpret_cast<T*>(results);
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) {
    T total = 0;
    for (int k = 0; k < kLength; ++k) total += values[kLength * i + k];
    totals[i] = total;
  }
}

template <class T>
ShortSumKernel for_length(int64_t length) {
  if (length == 3) return sum_runs<T, 3>;
  // AVX2 transposes pairs and fours of floats faster than this loop parts them.
  if (HWY_TARGET == HWY_AVX2 && sizeof(T) == sizeof(float)) return nullptr;
  if (length == 2) return sum_runs<T, 2>;
  return length == 4 ? sum_runs<T, 4> : nullptr;
}

}  // namespace

ShortSumKernel find_short_sum(DType dtype, int64_t length) {
  if (dtype == DType::float32) return for_length<float>(length);
  return dtype == DType::float64 ? for_length<double>(length) : nullptr;
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

ShortSumKernel short_sum_kernel(Isa isa, DType dtype, int64_t length) {
  return TENSOR_DISPATCH(isa, find_short_sum)(dtype, length);
}

}  // namespace tensor::kernels
#endif
