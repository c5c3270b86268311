#pragma once

// The kernels of gemm. In each, an element's bits depend on its own terms and their number, and
// not on the rows and columns beside it, unless the kernel says otherwise.

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"
#include "kernels/linalg/tile_shape.h"

namespace tensor::kernels {

// [rows, depth] times [depth, columns].
struct GemmShape {
  int64_t rows;
  int64_t columns;
  int64_t depth;

  // In double, since broadcast operands can describe more than any integer holds.
  double terms() const { return static_cast<double>(rows * columns) * static_cast<double>(depth); }
};

// What becomes of the result's old values.
enum class Update : uint8_t { assign, add, subtract };

// No length is 0, and the result overlaps neither operand.
struct GemmTile {
  Tile left;
  Tile right;
  Tile result;
  GemmShape shape;
  Update update;
};

struct GemmKernels {
  using Kernel = void (*)(const GemmTile& product);

  // Copies `right`, whose columns are contiguous, into strips `strip_bytes` apart. The last strip
  // is padded with zeros to whole vectors. A complex row is followed by itself times i, which makes
  // the product a real one of twice the depth and width.
  void (*pack)(const Tile& right, const GemmShape& shape, std::byte* strips, int64_t strip_bytes);

  // `right` starts a packed strip, and the others have contiguous columns.
  std::array<Kernel, kMostStripVectors> strips;
  StripShape strip;

  // Vectors run along the depth, where both operands are contiguous. The rows left over from tiles
  // of kTileRows are summed in another order.
  Kernel dot;

  // Vectors run along the rows of `right` and `result`, which are contiguous.
  Kernel axpy;

  // Assigns `interleave` products at once: each element of the tiles is a run with one value for
  // each product.
  Kernel interleaved;
  int64_t interleave;
};

// For 32-bit and 64-bit integers and floats, and complex numbers.
const GemmKernels& gemm_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
