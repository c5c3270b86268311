#pragma once

#include <cstdint>

#include "base/isa.h"

namespace tensor::kernels {

template <class T>
inline constexpr int64_t kMixed = 256 / sizeof(T);

// Adds weights[k] times the run at runs + k * stride to each of kMixed sums, for k in turn. Nothing
// is fused, so the bits are those of a plain loop on every target.
template <class T>
using MixKernel = void (*)(const T* runs, int64_t stride, const T* weights, int64_t count, T* sums);

template <class T>
MixKernel<T> mix_kernel(Isa isa);

}  // namespace tensor::kernels
