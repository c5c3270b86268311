#include "kernels/random/distributions.h"
#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/random/integers.cpp"
#include <hwy/foreach_target.h>

#include "kernels/random/variates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

void offsets(IntegerPlan<uint32_t> plan, const uint32_t* HWY_RESTRICT words, size_t count,
             uint32_t* HWY_RESTRICT results, uint64_t* rejected) {
  // Compilers vectorise this; Highway 1.0 has no 32-bit MulHigh.
  for (size_t i = 0; i < count; ++i) results[i] = (uint64_t{words[i]} * plan.span + words[i]) >> 32;
  if (plan.threshold == 0) return;
  const hn::ScalableTag<uint32_t> d;
  for (size_t at = 0; at < count; at += hn::Lanes(d)) {
    const auto low = hn::LoadU(d, words + at) * hn::Set(d, plan.span + 1);
    mark_rejected(d, low < hn::Set(d, plan.threshold), at, rejected);
  }
}

// No target multiplies 64-bit lanes to 128 bits faster than its scalar unit does.
void offsets(IntegerPlan<uint64_t> plan, const uint64_t* words, size_t count, uint64_t* results,
             uint64_t* rejected) {
  const uint64_t choices = plan.span + 1;
  if (choices == 0) {
    std::memcpy(results, words, count * sizeof(uint64_t));
    return;
  }
  for (size_t first = 0; first < count; first += 64) {
    uint64_t bits = 0;
    for (size_t i = HWY_MIN(first + 64, count); i-- > first;) {
      const __uint128_t product = static_cast<__uint128_t>(words[i]) * choices;
      results[i] = static_cast<uint64_t>(product >> 64);
      bits = 2 * bits + (static_cast<uint64_t>(product) < plan.threshold ? 1 : 0);
    }
    rejected[first / 64] = bits;
  }
}

// Integers wrap, so signed and unsigned results share a loop.
template <class T, class Word>
void place(uint64_t low, const Word* HWY_RESTRICT offsets, size_t count, void* values) {
  using Exact = std::conditional_t<std::is_integral_v<T>, T, std::make_signed_t<WordOf<T>>>;
  T* HWY_RESTRICT results = static_cast<T*>(values);
  for (size_t i = 0; i < count; ++i)
    results[i] = static_cast<T>(static_cast<Exact>(low + offsets[i]));
}

template <class Word>
IntegerKernels<Word> find_integers(DType dtype) {
  if (dtype == DType::float32) return {offsets, place<float, Word>};
  if (dtype == DType::float64) return {offsets, place<double, Word>};
  if (size_of(dtype) == 1) return {offsets, place<uint8_t, Word>};
  if (size_of(dtype) == 2) return {offsets, place<uint16_t, Word>};
  if (size_of(dtype) == 4) return {offsets, place<uint32_t, Word>};
  return {offsets, place<uint64_t, Word>};
}

void bernoulli(uint16_t digit, const uint16_t* HWY_RESTRICT words, size_t count,
               uint8_t* HWY_RESTRICT outcomes, uint64_t* rejected) {
  // Ties are rare, so this loop, which compilers vectorise, only notices that there is one.
  uint16_t ties = 0;
  for (size_t i = 0; i < count; ++i) {
    outcomes[i] = words[i] < digit ? 1 : 0;
    ties += words[i] == digit ? 1 : 0;
  }
  for (size_t i = 0; ties > 0; ++i) {
    if (words[i] != digit) continue;
    rejected[i / 64] |= uint64_t{1} << (i % 64);
    --ties;
  }
}

}  // namespace
}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

template <class Word>
IntegerKernels<Word> integer_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, find_integers<Word>)(dtype);
}

template IntegerKernels<uint32_t> integer_kernels(Isa, DType);
template IntegerKernels<uint64_t> integer_kernels(Isa, DType);

BernoulliKernel bernoulli_kernel(Isa isa) { return TENSOR_DISPATCH(isa, bernoulli); }

}  // namespace tensor::kernels
#endif
