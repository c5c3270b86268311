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

inline constexpr FewKernels kNoKernels{};

// What map_short needs to know of a kernel. It fits in a register.
struct Signature {
  uint8_t inputs;
  uint8_t singles;
  uint8_t input_size;
  uint8_t result_size;
  uint8_t lanes;
};

// Runs a kernel on less than one vector, through buffers, because masked loads can fault.
void map_short(MapKernel kernel, Signature signature, const std::byte* const* inputs,
               std::byte* result, int64_t count);

}  // namespace tensor::kernels
