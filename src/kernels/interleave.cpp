#include "kernels/interleave.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/interleave.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

template <int64_t kSize, int64_t kRuns>
void interleave(const std::byte* const* runs, std::byte* HWY_RESTRICT result, int64_t count) {
  std::array<const std::byte*, kRuns> from;
  std::copy_n(runs, kRuns, from.begin());
  for (int64_t i = 0; i < count; ++i) {
    for (int64_t run = 0; run < kRuns; ++run)
      std::memcpy(result + (i * kRuns + run) * kSize, from[run] + i * kSize, kSize);
  }
}

template <int64_t kSize>
constexpr std::array<InterleaveKernel, kMostInterleavedRuns - 1> kOfSize{
    interleave<kSize, 2>, interleave<kSize, 3>, interleave<kSize, 4>};

}  // namespace

InterleaveKernel find_interleave(int64_t element_size, int64_t runs) {
  static constexpr std::array kTable{kOfSize<1>, kOfSize<2>, kOfSize<4>, kOfSize<8>};
  return kTable[std::countr_zero(static_cast<uint64_t>(element_size))][runs - 2];
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

InterleaveKernel interleave_kernel(Isa isa, int64_t element_size, int64_t runs) {
  return TENSOR_DISPATCH(isa, find_interleave)(element_size, runs);
}

}  // namespace tensor::kernels
#endif
