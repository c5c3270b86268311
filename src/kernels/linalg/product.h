#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"
#include "kernels/linalg/tile_shape.h"

namespace tensor::kernels {

// One strip of a matrix product. Both tiles have contiguous columns.
struct StripProduct {
  Tile left;               // [rows, depth]
  const std::byte* right;  // [depth, the strip's columns], without gaps
  Tile result;             // [rows, the strip's columns]
  int64_t rows;
  int64_t depth;
};

struct ProductKernels {
  // result -= left * right, a term at a time and in order, so tiling does not change the bits.
  std::array<void (*)(const StripProduct& product), kMostStripVectors> subtract;
  StripShape strip;
};

// For float32, float64, complex64 and complex128.
const ProductKernels& product_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
