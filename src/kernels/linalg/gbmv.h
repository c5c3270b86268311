#pragma once

// Sums across packed diagonals, for products and norms.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

// Place i of diagonal d is element d * ld + i.
struct PackedDiagonals {
  const std::byte* elements;
  int64_t ld;
  int64_t count;
  int64_t places;
};

// The kernels take `block` elements at a time, and go on to the end of the last block.
struct GbmvKernels {
  using Product = void (*)(const PackedDiagonals& diagonals, const std::byte* x, int64_t x_step,
                           std::byte* y);

  // y[i] is the sum over d of diagonals[d, i] * x[i + d * x_step].
  Product along;
  // The same with a row of `x_step` elements, which are whole blocks, for each of x and y.
  Product across;
  // Raises real largest[i % block] to the sum over d of |diagonals[d, i]|. NaN stays.
  void (*raise_to_sums)(const PackedDiagonals& diagonals, std::byte* largest);
  int64_t block;
};

// For float32, float64, complex64 and complex128. For int64 there is only `along`, which wraps.
const GbmvKernels& gbmv_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
