#include "kernels/progression.h"

#include <bit>
#include <cmath>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/progression.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

constexpr bool kHasFma = HWY_TARGET != HWY_SCALAR;

// Plain loops, since Highway's MulAdd is not fused on the portable target.
void round_to_nearest(Progression progression, int64_t first, int32_t count, double* terms) {
#pragma omp simd
  for (int32_t i = 0; i < count; ++i)
    terms[i] = progression.nearest<kHasFma>(static_cast<double>(first) + i);
}

void round_to_odd(Progression progression, int64_t first, int32_t count, double* terms) {
#pragma omp simd
  for (int32_t i = 0; i < count; ++i) {
    const double nearest = progression.nearest<kHasFma>(static_cast<double>(first) + i);
    const double error = progression.error<kHasFma>(static_cast<double>(first) + i);
    const uint64_t is_inexact = std::abs(error) > 0 ? 1 : 0;
    const auto bits = std::bit_cast<uint64_t>(nearest);
    const uint64_t is_too_far = is_inexact & ((bits ^ std::bit_cast<uint64_t>(error)) >> 63);
    terms[i] = std::bit_cast<double>((bits - is_too_far) | is_inexact);
  }
}

// A second rounding can go astray only from a tie, which is rare.
void round_for_float32(Progression progression, int64_t first, int32_t count, double* terms) {
  constexpr uint64_t kTie = uint64_t{1} << 28;
  // With longer steps than this, a term as small as a denormal is exact.
  constexpr double kTinyStep = 0x1p-60;
  // The top bit ends up set if some term is a tie.
  uint64_t borrows = 0;
#pragma omp simd reduction(| : borrows)
  for (int32_t i = 0; i < count; ++i) {
    terms[i] = progression.nearest<kHasFma>(static_cast<double>(first) + i);
    borrows |= ((std::bit_cast<uint64_t>(terms[i]) & (2 * kTie - 1)) ^ kTie) - 1;
  }
  if (borrows >> 63 != 0 || std::abs(progression.step) < kTinyStep)
    round_to_odd(progression, first, count, terms);
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

ProgressionKernel progression_kernel(Isa isa, DType dtype) {
  if (is_half(dtype)) return TENSOR_DISPATCH(isa, round_to_odd);
  return component_of(dtype) == DType::float32 ? TENSOR_DISPATCH(isa, round_for_float32)
                                               : TENSOR_DISPATCH(isa, round_to_nearest);
}

}  // namespace tensor::kernels
#endif
