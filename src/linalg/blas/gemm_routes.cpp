#include "linalg/blas/gemm_routes.h"

#include <algorithm>

namespace tensor::linalg {
namespace {

// A packed strip of the right operand stays in the first-level cache, a block of the left one in
// the second, and all the strips of a block in the third.
constexpr int64_t kBlockDepth = 192;
constexpr int64_t kLeftBlockBytes = 192 << 10;
constexpr int64_t kRightBlockBytes = 2 << 20;

// Copying a block of the left operand pays once more strips than this read it.
constexpr int64_t kMostStripsInPlace = 8;

// Runs this long stream well from memory, and a few of them stay in the first-level cache.
constexpr int64_t kRunBytes = 16 << 10;
// Enough for a transposing copy to use whole cache lines.
constexpr int64_t kRunsPerBlock = 16;
// Lets short runs share the cost of a call.
constexpr int64_t kThinBlockBytes = 32 << 10;

int64_t parts_of(DType dtype) { return is_complex(dtype) ? 2 : 1; }

}  // namespace

void GemmProblem::report(Range across, Range deep, int64_t rows) const {
  const Stage columns(*watcher, across, shape.columns);
  const Stage terms(*watcher, deep, shape.depth);
  watcher->checkpoint(rows, shape.rows);
}

PackedGemm::PackedGemm(Isa isa, DType dtype, const GemmShape& largest)
    : kernels_(kernels::gemm_kernels(isa, dtype)), size_(size_of(dtype)), copy_(isa, dtype, dtype) {
  const int64_t width = kernels_.strip.columns;
  const int64_t depth = kBlockDepth / parts_of(dtype);
  block_ = {std::min(largest.rows, kLeftBlockBytes / (depth * size_)),
            std::min(largest.columns, kRightBlockBytes / (kBlockDepth * size_ * width) * width),
            std::min(largest.depth, depth)};
  left_ld_ = spread_over_sets(block_.depth * size_);
  left_bytes_ = block_.rows * left_ld_;
  strip_bytes_ = spread_over_sets(block_.depth * parts_of(dtype) * width * size_);
  right_bytes_ = ceil_divide(block_.columns, width) * strip_bytes_;
  stage_bytes_ = std::max(block_.rows, block_.depth) * width * size_;
}

void PackedGemm::run(const GemmProblem& product, std::byte* scratch) const {
  const Tile packed_left{scratch, left_ld_, size_};
  std::byte* strips = scratch + left_bytes_;
  std::byte* stage = strips + right_bytes_;
  const int64_t width = kernels_.strip.columns;
  const GemmShape& shape = product.shape;
  const bool in_place =
      product.left.has_ready_rows() && shape.columns <= kMostStripsInPlace * width;
  GemmShape block{};
  for (int64_t column = 0; column < shape.columns; column += block.columns) {
    block.columns = std::min(block_.columns, shape.columns - column);
    for (int64_t k = 0; k < shape.depth; k += block.depth) {
      block.depth = std::min(block_.depth, shape.depth - k);
      pack_right(product.right.corner(k, column), block, strips, stage);
      const int64_t rows = std::min(shape.rows, column + block.columns + product.diagonal_offset);
      for (int64_t row = 0; row < rows; row += block.rows) {
        block.rows = std::min(block_.rows, rows - row);
        const Tile left = product.left.elements.corner(row, k);
        if (!in_place) product.left.read(left, packed_left, block.rows, block.depth);
        std::byte* strip = strips;
        for (int64_t done = 0; done < block.columns; done += width, strip += strip_bytes_) {
          const int64_t height =
              std::min(block.rows, column + done + width + product.diagonal_offset - row);
          if (height <= 0) continue;
          run_strip({in_place ? left : packed_left,
                     {strip, 0, 0},
                     product.result.corner(row, column + done),
                     {height, std::min(width, block.columns - done), block.depth},
                     product.update_at(k)},
                    stage);
        }
        product.checkpoint({column, column + block.columns}, {k, k + block.depth},
                           row + block.rows);
      }
    }
  }
}

void PackedGemm::pack_right(const GemmOperand& right, const GemmShape& block, std::byte* strips,
                            std::byte* stage) const {
  if (right.has_ready_rows()) return kernels_.pack(right.elements, block, strips, strip_bytes_);
  const int64_t width = kernels_.strip.columns;
  for (int64_t column = 0; column < block.columns; column += width, strips += strip_bytes_) {
    const int64_t used = std::min(width, block.columns - column);
    const Tile staged{stage, used * size_, size_};
    right.read(right.elements.corner(0, column), staged, block.depth, used);
    kernels_.pack(staged, {0, used, block.depth}, strips, strip_bytes_);
  }
}

void PackedGemm::run_strip(kernels::GemmTile strip, std::byte* stage) const {
  const auto [rows, columns, depth] = strip.shape;
  const auto kernel = kernels_.strips[kernels_.strip.kernel_for(columns)];
  const Tile result = strip.result;
  if (result.column_step == size_ && columns % kernels_.strip.lanes == 0) return kernel(strip);
  if (strip.update == Update::assign) {
    strip.result = {stage, round_up(columns, kernels_.strip.lanes) * size_, size_};
  } else {
    strip.result = blank_strip(stage, rows, columns, kernels_.strip.lanes, size_);
    copy_(result, strip.result, rows, columns);
  }
  kernel(strip);
  copy_(strip.result, result, rows, columns);
}

DotGemm::DotGemm(Isa isa, DType dtype, const GemmShape& largest)
    : kernels_(kernels::gemm_kernels(isa, dtype)), size_(size_of(dtype)) {
  const int64_t depth = std::min(largest.depth, kRunBytes / size_);
  ld_ = spread_over_sets(depth * size_);
  const int64_t rows = round_up(kThinBlockBytes / ld_, kRunsPerBlock);
  block_ = {std::min(largest.rows, rows), largest.columns, depth};
}

void DotGemm::run(const GemmProblem& product, std::byte* scratch) const {
  const Tile spare_right{scratch, ld_, size_};
  const Tile spare_left = spare_right.corner(block_.columns, 0);
  const auto [rows, columns, depth] = product.shape;
  for (int64_t k = 0; k < depth; k += block_.depth) {
    const int64_t terms = std::min(block_.depth, depth - k);
    const Tile right =
        product.right.corner(k, 0).transposed().ready_rows(spare_right, columns, terms);
    for (int64_t row = 0; row < rows; row += block_.rows) {
      const int64_t height = std::min(block_.rows, rows - row);
      kernels_.dots({product.left.corner(row, k).ready_rows(spare_left, height, terms),
                     right.transposed(),
                     product.result.corner(row, 0),
                     {height, columns, terms},
                     product.update_at(k)});
      product.checkpoint({0, columns}, {k, k + terms}, row + height);
    }
  }
}

AxpyGemm::AxpyGemm(Isa isa, DType dtype, const GemmShape& largest)
    : kernels_(kernels::gemm_kernels(isa, dtype)), size_(size_of(dtype)) {
  const int64_t columns = std::min(largest.columns, kRunBytes / size_);
  ld_ = spread_over_sets(columns * size_);
  const int64_t depth = round_up(kThinBlockBytes / ld_, kRunsPerBlock);
  block_ = {std::min(largest.rows, kRunsPerBlock), columns, std::min(largest.depth, depth)};
}

void AxpyGemm::run(const GemmProblem& product, std::byte* scratch) const {
  const Tile spare_right{scratch, ld_, size_};
  const Tile spare_left{spare_right.at(block_.depth, 0), block_.depth * size_, size_};
  const auto [rows, columns, depth] = product.shape;
  for (int64_t column = 0; column < columns; column += block_.columns) {
    const int64_t width = std::min(block_.columns, columns - column);
    for (int64_t k = 0; k < depth; k += block_.depth) {
      const int64_t terms = std::min(block_.depth, depth - k);
      const Tile right = product.right.corner(k, column).ready_rows(spare_right, terms, width);
      for (int64_t row = 0; row < rows; row += block_.rows) {
        const int64_t height = std::min(block_.rows, rows - row);
        kernels_.rows({product.left.corner(row, k).ready_rows(spare_left, height, terms),
                       right,
                       product.result.corner(row, column),
                       {height, width, terms},
                       product.update_at(k)});
        product.checkpoint({column, column + width}, {k, k + terms}, row + height);
      }
    }
  }
}

}  // namespace tensor::linalg
