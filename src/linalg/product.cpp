#include "linalg/product.h"

#include <algorithm>

#include "base/arithmetic.h"

namespace tensor::linalg {
namespace {

// A packed strip of the right factor stays in the first-level cache, a block of the left factor in
// the second, and all the strips of a block in the third.
constexpr int64_t kBlockDepth = 192;
constexpr int64_t kLeftBlockBytes = 192 << 10;
constexpr int64_t kBlockStrips = 32;

}  // namespace

PackedProduct::PackedProduct(Isa isa, DType dtype, const ProductShape& largest)
    : kernels_(kernels::product_kernels(isa, dtype)),
      size_(size_of(dtype)),
      copy_(isa, dtype, dtype),
      block_{std::min(largest.rows, kLeftBlockBytes / (kBlockDepth * size_)),
             std::min(largest.columns, kBlockStrips * kernels_.strip.columns),
             std::min(largest.depth, kBlockDepth)} {}

int64_t PackedProduct::left_pitch() const { return spread_over_sets(block_.depth * size_); }

int64_t PackedProduct::strip_bytes() const {
  return round_up(block_.depth * kernels_.strip.columns * size_, kCacheLine);
}

int64_t PackedProduct::right_bytes() const {
  return ceil_divide(block_.columns, kernels_.strip.columns) * strip_bytes();
}

void PackedProduct::subtract(const Factor& left, const Factor& right, const Tile& result,
                             const ProductShape& shape, std::byte* scratch) const {
  const Tile packed_left{scratch, left_pitch(), size_};
  std::byte* packed_right = scratch + left_bytes();
  std::byte* stage = packed_right + right_bytes();
  const int64_t width = kernels_.strip.columns;
  ProductShape block{};
  for (int64_t column = 0; column < shape.columns; column += block.columns) {
    block.columns = std::min(block_.columns, shape.columns - column);
    for (int64_t k = 0; k < shape.depth; k += block.depth) {
      block.depth = std::min(block_.depth, shape.depth - k);
      pack_right({right.elements.corner(k, column), right.read}, block, packed_right);
      for (int64_t row = 0; row < shape.rows; row += block.rows) {
        block.rows = std::min(block_.rows, shape.rows - row);
        left.read(left.elements.corner(row, k), packed_left, block.rows, block.depth);
        const std::byte* strip = packed_right;
        for (int64_t done = 0; done < block.columns; done += width, strip += strip_bytes()) {
          subtract_strip(
              {packed_left, strip, result.corner(row, column + done), block.rows, block.depth},
              std::min(width, block.columns - done), stage);
        }
      }
    }
  }
}

void PackedProduct::pack_right(const Factor& right, const ProductShape& block,
                               std::byte* packed) const {
  for (int64_t column = 0; column < block.columns; column += kernels_.strip.columns) {
    const int64_t used = std::min(kernels_.strip.columns, block.columns - column);
    const Tile strip = blank_strip(packed, block.depth, used, kernels_.strip.lanes, size_);
    right.read(right.elements.corner(0, column), strip, block.depth, used);
    packed += strip_bytes();
  }
}

void PackedProduct::subtract_strip(kernels::StripProduct product, int64_t columns,
                                   std::byte* stage) const {
  const auto kernel = kernels_.subtract[kernels_.strip.kernel_for(columns)];
  const Tile result = product.result;
  if (result.column_step == size_ && columns % kernels_.strip.lanes == 0) return kernel(product);
  product.result = blank_strip(stage, product.rows, columns, kernels_.strip.lanes, size_);
  copy_(result, product.result, product.rows, columns);
  kernel(product);
  copy_(product.result, result, product.rows, columns);
}

}  // namespace tensor::linalg
