#include "onednn/product.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "onednn/loader.h"

namespace tensor::onednn {
namespace {

// oneDNN only ties the built-in kernel on tiles this large, and loses a quarter on tiles of half
// the side. bench/matmul.cpp measures both backends.
constexpr int64_t kTileSide = 1024;
constexpr int64_t kTileMultiple = 16;

// Keeps a visit brief, since a fork or an exit waits for it.
constexpr int64_t kDeepestVisit = 4096;

// oneDNN's compiled code multiplies leading dimensions by small factors in 32 bits.
constexpr int64_t kLargestLd = 1 << 22;

std::optional<Matrix> matrix_of(const kernels::Tile& tile, int64_t rows, int64_t columns) {
  constexpr int64_t kSize = sizeof(float);
  for (const bool transposed : {false, true}) {
    const kernels::Tile lines = transposed ? tile.transposed() : tile;
    const int64_t length = transposed ? rows : columns;
    const int64_t ld = (transposed ? columns : rows) > 1 ? lines.row_step / kSize : length;
    if ((length == 1 || lines.column_step == kSize) && ld >= length && ld <= kLargestLd) {
      return Matrix{reinterpret_cast<float*>(tile.start), ld, transposed};
    }
  }
  return std::nullopt;
}

int64_t evenly(int64_t length) {
  return std::min(length,
                  round_up(ceil_divide(length, ceil_divide(length, kTileSide)), kTileMultiple));
}

}  // namespace

bool takes_products(const Context& context) { return context.backend() == TSR_BACKEND_ONEDNN; }

std::optional<Product> describe(const kernels::GemmTile& product) {
  const auto [rows, columns, depth] = product.shape;
  const std::optional<Matrix> left = matrix_of(product.left, rows, depth);
  const std::optional<Matrix> right = matrix_of(product.right, depth, columns);
  const std::optional<Matrix> result = matrix_of(product.result, rows, columns);
  if (!left || !right || !result || result->transposed) return std::nullopt;
  return Product{*left, *right, *result, rows, columns, depth, false};
}

bool prepare_products() { return Visit().prepare_products(); }

kernels::GemmShape tile_of(const kernels::GemmShape& shape) {
  return {evenly(shape.rows), evenly(shape.columns), shape.depth};
}

bool try_product(const Context& context, const Product& product) {
  for (int64_t k = 0; k < product.depth; k += kDeepestVisit) {
    context.checkpoint(k, product.depth);
    const Product slice = product.slice(k, std::min(k + kDeepestVisit, product.depth));
    const Visit module;
    if (!module || !module->run_product(slice)) return false;
  }
  return true;
}

}  // namespace tensor::onednn
