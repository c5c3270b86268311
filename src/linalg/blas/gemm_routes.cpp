#include "linalg/blas/gemm_routes.h"

#include <algorithm>

#include "base/machine.h"

namespace tensor::linalg {
namespace {

// BLIS's KC, MC and NC: a packed strip of the right operand stays in the first-level cache, a block
// of the left one in the second, and all the strips of a block in the third.
constexpr int64_t kBlockDepth = 192;
constexpr int64_t kLeftBlockBytes = kL2Bytes * 3 / 8;
constexpr int64_t kRightBlockBytes = kL3BytesPerCore / 4;

// Copying a block of the left operand pays once more strips than this read it.
constexpr int64_t kMostStripsInPlace = 8;
// A whole block can take too long to go without a checkpoint.
constexpr int64_t kStripsPerCheckpoint = 16;

// Runs this long stream well from memory, and a few of them stay in the first-level cache.
constexpr int64_t kRunBytes = kL1Bytes / 2;
// Enough for a transposing copy to use whole cache lines.
constexpr int64_t kRunsPerBlock = 16;
// Lets short runs share the cost of a call.
constexpr int64_t kThinBlockBytes = 32 << 10;

int64_t parts_of(DType dtype) { return is_complex(dtype) ? 2 : 1; }

// The three loops around every kernel. `pack(the right operand's block, its shape)` returns the
// tile that `multiply(left, right, result, shape, update, diagonal offset)` is to read instead.
template <class Pack, class Multiply>
void for_each_block(const Context& context, const GemmProblem& problem, const GemmShape& most,
                    const Pack& pack, const Multiply& multiply) {
  const GemmShape& shape = problem.shape;
  int64_t terms_done = 0;
  GemmShape block{};
  for (int64_t column = 0; column < shape.columns; column += block.columns) {
    block.columns = std::min(most.columns, shape.columns - column);
    const int64_t rows = std::min(shape.rows, column + block.columns + problem.diagonal_offset);
    for (int64_t k = 0; k < shape.depth; k += block.depth) {
      block.depth = std::min(most.depth, shape.depth - k);
      const Tile right = pack(problem.right.corner(k, column), block);
      const Update update =
          k > 0 && problem.update == Update::assign ? Update::add : problem.update;
      for (int64_t row = 0; row < rows; row += block.rows) {
        block.rows = std::min(most.rows, rows - row);
        multiply(problem.left.corner(row, k), right, problem.result.corner(row, column), block,
                 update, problem.diagonal_offset + column - row);
        if (!context.is_watched()) continue;
        terms_done += block.rows * block.columns * block.depth;
        context.checkpoint(terms_done, static_cast<int64_t>(std::min(shape.terms(), 0x1p62)));
      }
    }
  }
}

}  // namespace

void mirror(const Context& context, const GemmProblem& problem, int64_t element_size) {
  // Blocks of rows, so that transposing writes long runs. What they leave on the diagonal is cut
  // again, into triangles that are copied an element at a time.
  constexpr int64_t kBlockRows = 64;
  constexpr int64_t kTriangleRows = 8;
  const auto [rows, columns, depth] = problem.shape;
  const int64_t offset = problem.diagonal_offset;
  const Tile& from = problem.result;
  const Tile to = from.corner(offset, -offset).transposed();
  const Copier copy(context.isa(), element_size);
  const auto copy_box = [&](int64_t top, int64_t bottom, int64_t left, int64_t right) {
    if (left < right)
      copy(from.corner(top, left), to.corner(top, left), bottom - top, right - left);
  };
  for (int64_t top = 0; top < rows; top += kBlockRows) {
    const int64_t bottom = std::min(top + kBlockRows, rows);
    for (int64_t first = top; first < bottom && offset == 0; first += kTriangleRows) {
      const int64_t end = std::min(first + kTriangleRows, rows);
      for (int64_t row = first; row < end; ++row) copy_box(row, row + 1, row + 1, end);
      copy_box(first, end, end, bottom);
    }
    copy_box(top, bottom, offset == 0 ? bottom : 0, columns);
    context.checkpoint();
  }
}

PackedGemm::PackedGemm(const Context& context, DType dtype, const GemmShape& largest)
    : context_(context),
      kernels_(kernels::gemm_kernels(context.isa(), dtype)),
      size_(size_of(dtype)),
      copy_(context.isa(), dtype, dtype) {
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

void PackedGemm::run(const GemmProblem& problem, std::byte* scratch) const {
  std::byte* strips = scratch + left_bytes_;
  std::byte* stage = strips + right_bytes_;
  const int64_t width = kernels_.strip.columns;
  const bool in_place =
      problem.left.has_ready_rows() && problem.shape.columns <= kMostStripsInPlace * width;
  const auto pack = [&](const GemmOperand& right, const GemmShape& block) {
    pack_right(right, block, strips, stage);
    return Tile{strips, 0, strip_bytes_};
  };
  const auto multiply = [&](const GemmOperand& left, const Tile& right, const Tile& result,
                            const GemmShape& block, Update update, int64_t diagonal_offset) {
    const Tile packed = in_place ? left.elements : Tile{scratch, left_ld_, size_};
    if (!in_place) left.read(left.elements, packed, block.rows, block.depth);
    for (int64_t strip = 0, column = 0; column < block.columns; ++strip, column += width) {
      const GemmShape shape{std::min(block.rows, column + width + diagonal_offset),
                            std::min(width, block.columns - column), block.depth};
      if (shape.rows <= 0) continue;
      run_strip({packed, right.corner(0, strip), result.corner(0, column), shape, update}, stage);
      if ((strip + 1) % kStripsPerCheckpoint == 0) context_.checkpoint();
    }
  };
  for_each_block(context_, problem, block_, pack, multiply);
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

template <Route kForm>
UnpackedGemm<kForm>::UnpackedGemm(const Context& context, DType dtype, const GemmShape& largest)
    : context_(context),
      kernels_(kernels::gemm_kernels(context.isa(), dtype)),
      size_(size_of(dtype)) {
  const int64_t run = std::min(kDots ? largest.depth : largest.columns, kRunBytes / size_);
  right_ld_ = spread_over_sets(run * size_);
  const int64_t runs = round_up(kThinBlockBytes / right_ld_, kRunsPerBlock);
  block_ =
      kDots ? GemmShape{std::min(largest.rows, runs), largest.columns, run}
            : GemmShape{std::min(largest.rows, kRunsPerBlock), run, std::min(largest.depth, runs)};
  left_ld_ = kDots ? right_ld_ : block_.depth * size_;
  right_bytes_ = (kDots ? block_.columns : block_.depth) * right_ld_;
}

template <Route kForm>
void UnpackedGemm<kForm>::run(const GemmProblem& problem, std::byte* scratch) const {
  const auto pack = [&](const GemmOperand& right, const GemmShape& block) {
    const Tile spare{scratch, right_ld_, size_};
    return kDots ? right.transposed().ready_rows(spare, block.columns, block.depth).transposed()
                 : right.ready_rows(spare, block.depth, block.columns);
  };
  const auto multiply = [&](const GemmOperand& left, const Tile& right, const Tile& result,
                            const GemmShape& block, Update update, int64_t /*diagonal_offset*/) {
    const Tile spare{scratch + right_bytes_, left_ld_, size_};
    (kDots ? kernels_.dot : kernels_.axpy)(
        {left.ready_rows(spare, block.rows, block.depth), right, result, block, update});
  };
  for_each_block(context_, problem, block_, pack, multiply);
}

template class UnpackedGemm<Route::gemm_dot>;
template class UnpackedGemm<Route::gemm_axpy>;

}  // namespace tensor::linalg
