#pragma once

// What the files of this folder share with map.cpp.

#include <cstddef>
#include <cstdint>

#include "kernels/map.h"
#include "kernels/operations.h"

namespace tensor::kernels {

// The entries of MapKernels that one or two inputs can have.
using FewKernels = std::array<MapKernel, 3>;

// The kernels of an operation of that family. Only the baseline has those that all targets share.
#define TENSOR_DECLARE(find, OPS) const FewKernels& find(Isa isa, int32_t op, DType dtype);
TENSOR_FAMILIES(TENSOR_DECLARE)
#undef TENSOR_DECLARE

// All null for most operations, and on the portable target.
MapKernels float16_arithmetic(Isa isa, tsr_binary_op op);

inline constexpr FewKernels kNoKernels{};

}  // namespace tensor::kernels
