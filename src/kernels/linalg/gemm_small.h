#pragma once

#include <cstdint>

#include "kernels/linalg/gemm.h"

namespace tensor::kernels {

// Which of GemmKernels a small product takes its order of summing from.
enum class GemmForm : uint8_t { strips, axpy, dot };

// Assigns a small product of floats or complex numbers without packing, and returns false if some
// element may not be finite. `dot` takes the operands that GemmKernels::dot does. The others need a
// result with contiguous rows, and run vectors along those of `right` if they are contiguous too.
bool gemm_small(Isa isa, DType dtype, GemmForm form, const GemmTile& product);

}  // namespace tensor::kernels
