#include "kernels/sparse/quotients.h"

#include <bit>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse/quotients.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

// Plain loops, which compilers vectorise for each target; Highway 1.0.3 has no 32-bit MulHigh.
void sum_quotients(const QuotientSum& sum, const uint32_t* HWY_RESTRICT inputs, int64_t count,
                   uint32_t* HWY_RESTRICT results) {
  for (int64_t i = 0; i < count; ++i) results[i] = sum.start + sum.slope * inputs[i];
  for (const WeightedQuotient term : sum.quotients) {
    for (int64_t i = 0; i < count; ++i) {
      const auto high = static_cast<uint32_t>(uint64_t{inputs[i]} * term.multiplier >> 32);
      results[i] += ((high + ((inputs[i] - high) >> 1)) >> term.shift) * term.weight;
    }
  }
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

WeightedQuotient WeightedQuotient::of(uint32_t divisor, uint32_t weight) {
  const uint32_t bits = std::bit_width(divisor - 1);
  const uint64_t excess = (uint64_t{1} << bits) - divisor;
  return {static_cast<uint32_t>((excess << 32) / divisor + 1), bits - 1, weight};
}

QuotientSumKernel quotient_sum_kernel(Isa isa) { return TENSOR_DISPATCH(isa, sum_quotients); }

}  // namespace tensor::kernels
#endif
