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

// Indexed by which inputs are a single value: bit i for input i. Only entry 0 always exists.
using MapKernels = std::array<MapKernel, 3>;

// All null if the operation is not defined for the dtype. There are none for the 16-bit floats.
MapKernels unary_kernels(Isa isa, tsr_unary_op op, DType dtype);
MapKernels binary_kernels(Isa isa, tsr_binary_op op, DType dtype);

MapKernel cast_kernel(Isa isa, DType from, DType to);

}  // namespace tensor::kernels
