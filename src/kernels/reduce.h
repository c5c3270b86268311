#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/map.h"

namespace tensor::kernels {

// The bytes of each part that `along` keeps in separate accumulators. Being the same for every
// vector width, it fixes the order of a sum and so its bits.
inline constexpr int64_t kAccumulatorBytes = 128;

// Both kernels read `count` contiguous runs of `length` elements that start `step` bytes apart.
using ReduceKernel = void (*)(const std::byte* first, int64_t step, int64_t count, int64_t length,
                              std::byte* results);

struct ReduceKernels {
  ReduceKernel along;   // one result for each run
  ReduceKernel across;  // one result for each position in the runs, taking them in order
  MapKernel combine;
};

inline void apply_to_pair(MapKernel kernel, const void* a, const void* b, std::byte* result,
                          int64_t count) {
  const std::array inputs{static_cast<const std::byte*>(a), static_cast<const std::byte*>(b)};
  kernel(inputs.data(), result, count);
}

// `op` is add, multiply, maximum or minimum. The first two need a 64-bit integer or an inexact
// dtype.
ReduceKernels reduce_kernels(Isa isa, tsr_binary_op op, DType dtype);

}  // namespace tensor::kernels
