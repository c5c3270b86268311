#pragma once

// Products that cannot overflow or underflow, since each keeps a power of two apart.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

// Product i is significands[i] * 2^exponents[i].
struct ScaledProducts {
  std::byte* significands;
  int64_t* exponents;
};

struct ScaledProductKernels {
  // Multiplies each of `width` products by its column of some rows that start `step` bytes apart.
  void (*multiply)(const std::byte* first, int64_t step, int64_t rows, int64_t width,
                   ScaledProducts products);
  void (*round)(ScaledProducts products, int64_t width, std::byte* answers);
};

// For float32, float64 and the complex dtypes.
ScaledProductKernels scaled_product_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
