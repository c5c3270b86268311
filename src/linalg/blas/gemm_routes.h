#pragma once

// gemm on one thread, for matrices of any strides. Each route is planned from the largest problem
// that it will be given, and reports on each as a dominant loop. An element's bits do not depend on
// how the caller divides the result, so long as it cuts the rows at multiples of kTileRows.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>

#include "base/arithmetic.h"
#include "core/dtype.h"
#include "iter/mover.h"
#include "kernels/linalg/gemm.h"
#include "linalg/route.h"
#include "runtime/context.h"

namespace tensor::linalg {

using kernels::GemmShape;
using kernels::Update;

// Threads cut a result at multiples of these: whole tiles, strips and cache lines on every target.
inline constexpr int64_t kRowGrain = 16;
inline constexpr int64_t kColumnGrain = 48;

// What one term of a packed product takes, for each byte of an element.
inline constexpr double kNanosecondsPerTermByte = 0.006;

// A matrix, and how to turn its elements into the dtype that is computed in.
struct GemmOperand {
  Tile elements;
  std::reference_wrapper<const Mover> read;

  GemmOperand corner(int64_t row, int64_t column) const {
    return {elements.corner(row, column), read};
  }
  GemmOperand transposed() const { return {elements.transposed(), read}; }

  bool has_contiguous_rows() const { return elements.column_step == read.get().source_size(); }

  // Whether a kernel can read its rows where they lie.
  bool has_ready_rows() const { return read.get().only_copies() && has_contiguous_rows(); }

  // Rows that a kernel can read: its own, or copies in `spare`.
  Tile ready_rows(const Tile& spare, int64_t rows, int64_t columns) const {
    if (has_ready_rows()) return elements;
    read(elements, spare, rows, columns);
    return spare;
  }
};

// No length is 0. The result has the computed dtype and overlaps neither operand.
struct GemmProblem {
  GemmOperand left;
  GemmOperand right;
  Tile result;
  GemmShape shape;
  Update update;
  // As in gemmt: elements further below the diagonal than this may end up holding anything.
  int64_t diagonal_offset = kWhole;

  static constexpr int64_t kWhole = std::numeric_limits<int64_t>::max() / 2;

  GemmProblem part(Range rows, Range columns) const {
    return {left.corner(rows.begin, 0),
            right.corner(0, columns.begin),
            result.corner(rows.begin, columns.begin),
            {rows.size(), columns.size(), shape.depth},
            update,
            diagonal_offset + columns.begin - rows.begin};
  }

  // Only some of each element's terms, for another result or update.
  GemmProblem terms(Range depth, const Tile& to, Update how) const {
    const GemmShape fewer{shape.rows, shape.columns, depth.size()};
    return {
        left.corner(0, depth.begin), right.corner(depth.begin, 0), to, fewer, how, diagonal_offset};
  }

  GemmProblem transposed() const {
    const GemmShape turned{shape.columns, shape.rows, shape.depth};
    return {right.transposed(), left.transposed(), result.transposed(), turned, update};
  }
};

// Copies what a problem's result has above the diagonal to its mirror image, which lies outside the
// result unless the diagonal offset is 0.
void mirror(const Context& context, const GemmProblem& problem, int64_t element_size);

// Goto's method, as in BLIS: cache-sized blocks are packed for a kernel that keeps a tile of the
// result in registers. A strip is what BLIS calls a micro-panel.
class PackedGemm {
 public:
  PackedGemm(const Context& context, DType dtype, const GemmShape& largest);

  size_t scratch_bytes() const { return left_bytes_ + right_bytes_ + stage_bytes_; }
  void run(const GemmProblem& problem, std::byte* scratch) const;

 private:
  void pack_right(const GemmOperand& right, const GemmShape& block, std::byte* strips,
                  std::byte* stage) const;
  [[gnu::always_inline]] inline void run_strip(kernels::GemmTile strip, std::byte* stage) const;

  const Context& context_;
  const kernels::GemmKernels& kernels_;
  int64_t size_;
  Mover copy_;
  GemmShape block_;
  int64_t left_ld_;
  int64_t left_bytes_;
  int64_t strip_bytes_;
  int64_t right_bytes_;
  int64_t stage_bytes_;
};

// The two forms of gemv, repeated for a few vectors. They copy only what has gaps or needs a cast.
// gemm_dot takes each element as a dot product. gemm_axpy takes each row as a combination of the
// right operand's rows, and needs a result with contiguous rows.
template <Route kForm>
class UnpackedGemm {
 public:
  UnpackedGemm(const Context& context, DType dtype, const GemmShape& largest);

  size_t scratch_bytes() const { return right_bytes_ + block_.rows * left_ld_; }
  void run(const GemmProblem& problem, std::byte* scratch) const;

 private:
  static constexpr bool kDots = kForm == Route::gemm_dot;

  const Context& context_;
  const kernels::GemmKernels& kernels_;
  int64_t size_;
  GemmShape block_;
  int64_t left_ld_;
  int64_t right_ld_;
  int64_t right_bytes_;
};

}  // namespace tensor::linalg
