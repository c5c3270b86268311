#pragma once

// Arithmetic progressions whose terms are rounded once. Every instruction set gives the same bits.

#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/scalar/arithmetic.h"

namespace tensor::kernels {

// A caller that is compiled for a CPU with a fused multiply-add says so with kHasFma.
struct Progression {
  template <bool kHasFma = false>
  [[gnu::always_inline]] double nearest(double i) const {
    return steps_from<kHasFma>(start, i);
  }

  // What `nearest` falls short of start + i * step by, after Boldo and Muller.
  template <bool kHasFma = false>
  [[gnu::always_inline]] double error(double i) const {
    const double product = i * step;
    const double tail = steps_from<kHasFma>(-product, i);
    const double low = start + tail;
    const double high = product + low;
    return ((high - nearest<kHasFma>(i)) + error_of_sum(product, low)) + error_of_sum(start, tail);
  }

  template <bool kHasFma>
  [[gnu::always_inline]] double steps_from(double origin, double i) const {
    if constexpr (kHasFma) return __builtin_fma(i, step, origin);
    return scalar::fma(i, step, origin);
  }

  [[gnu::always_inline]] static double error_of_sum(double a, double b) {
    const double taken = (a + b) - a;
    return (a - ((a + b) - taken)) + (b - taken);
  }

  double start;
  double step;
};

// Writes `count` terms from the one numbered `first`.
using ProgressionKernel = void (*)(Progression progression, int64_t first, int32_t count,
                                   double* terms);

// The terms can be cast to an inexact `dtype` as if that were their only rounding.
ProgressionKernel progression_kernel(Isa isa, DType dtype);

}  // namespace tensor::kernels
