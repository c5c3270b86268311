#pragma once

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/linalg/product.h"
#include "linalg/mover.h"

namespace tensor::linalg {

// [rows, depth] times [depth, columns].
struct ProductShape {
  int64_t rows;
  int64_t columns;
  int64_t depth;
};

// A matrix, and how to turn its elements into the dtype that is computed in.
struct Factor {
  Tile elements;
  const Mover& read;
};

// Multiplies matrices of any strides, a packed and cache-sized block at a time, on the calling
// thread. An element's bits do not depend on how the caller divides the result.
class PackedProduct {
 public:
  PackedProduct(Isa isa, DType dtype, const ProductShape& largest);

  size_t scratch_bytes() const { return left_bytes() + right_bytes() + stage_bytes(); }

  // result -= left * right. The result has the computed dtype and overlaps neither factor.
  void subtract(const Factor& left, const Factor& right, const Tile& result,
                const ProductShape& shape, std::byte* scratch) const;

 private:
  int64_t left_pitch() const;
  int64_t left_bytes() const { return block_.rows * left_pitch(); }
  int64_t strip_bytes() const;
  int64_t right_bytes() const;
  int64_t stage_bytes() const { return block_.rows * kernels_.strip.columns * size_; }

  void pack_right(const Factor& right, const ProductShape& block, std::byte* packed) const;
  void subtract_strip(kernels::StripProduct product, int64_t columns, std::byte* stage) const;

  const kernels::ProductKernels& kernels_;
  int64_t size_;
  Mover copy_;
  ProductShape block_;
};

}  // namespace tensor::linalg
