#pragma once

// Loops over scattered elements. They wait on memory, where vector gathers gain nothing, so one
// version serves every instruction set.

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace tensor::kernels {

// Copies the element at each offset from `base`, counted in elements, to `packed`. `known` offsets
// may be read, `count` or more: the loop prefetches what the next call will want.
template <class Offset>
using GatherKernel = void (*)(const std::byte* base, const Offset* offsets, int64_t count,
                              int64_t known, std::byte* packed);

// For uint32_t and int64_t offsets.
template <class Offset>
GatherKernel<Offset> gather_kernel(int64_t element_size);

// Adds each packed value to the element at its offset, one after another, so offsets may repeat.
using ScatterAddKernel = void (*)(const std::byte* packed, const int64_t* offsets, int64_t count,
                                  std::byte* base);

ScatterAddKernel scatter_add_kernel(DType dtype);

}  // namespace tensor::kernels
