#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

// Computes `count` contiguous results. An input is contiguous too, and either is the result or does
// not overlap it.
using MapKernel = void (*)(const std::byte* const* inputs, std::byte* result, int64_t count);

inline constexpr size_t kMaxMapInputs = 3;

// Indexed by which inputs are a single value: bit i for input i. Only entry 0 always exists. An
// element's answer is the same from every entry, at any position and beside any neighbours.
using MapKernels = std::array<MapKernel, size_t{1} << kMaxMapInputs>;

// All null if the operation is not defined for the dtype. Of the 16-bit floats, most operations
// take neither.
MapKernels unary_kernels(Isa isa, tsr_unary_op op, DType dtype);
MapKernels binary_kernels(Isa isa, tsr_binary_op op, DType dtype);

// Compares int64 with uint64 exactly. `first` is the dtype of input 0, and input 1 has the other.
MapKernels mixed_comparison_kernels(Isa isa, tsr_binary_op op, DType first);

// The inputs are a bool and two of `dtype`, which may be a 16-bit float.
MapKernels where_kernels(Isa isa, DType dtype);

// The inputs are x, low and high.
MapKernels clip_kernels(Isa isa, DType dtype);

MapKernel cast_kernel(Isa isa, DType from, DType to);

}  // namespace tensor::kernels
