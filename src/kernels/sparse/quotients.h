#pragma once

#include <cstdint>
#include <span>

#include "base/isa.h"

namespace tensor::kernels {

// Division of any 32-bit number by a constant, as a multiplication and shifts, and a weight for the
// result. The method is Granlund and Montgomery's.
struct WeightedQuotient {
  // The divisor is at least 2.
  static WeightedQuotient of(uint32_t divisor, uint32_t weight);

  uint32_t multiplier;
  uint32_t shift;
  uint32_t weight;
};

// The function start + slope x + the weighted quotients of x, modulo 2^32.
struct QuotientSum {
  uint32_t start;
  uint32_t slope;
  std::span<const WeightedQuotient> quotients;
};

using QuotientSumKernel = void (*)(const QuotientSum& sum, const uint32_t* inputs, int64_t count,
                                   uint32_t* results);

QuotientSumKernel quotient_sum_kernel(Isa isa);

}  // namespace tensor::kernels
