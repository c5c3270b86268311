#pragma once

#include <cstddef>
#include <cstdint>

#include "base/isa.h"

namespace tensor::kernels {

// Writes the first element of each run, then the second of each, and so on, at any alignment.
using InterleaveKernel = void (*)(const std::byte* const* runs, std::byte* result, int64_t count);

inline constexpr int64_t kMostInterleavedRuns = 4;

// For 2 runs or more, of elements of 1, 2, 4 or 8 bytes.
InterleaveKernel interleave_kernel(Isa isa, int64_t element_size, int64_t runs);

}  // namespace tensor::kernels
