#pragma once

// The ways to multiply matrices of any strides on one thread. Each is planned from the largest
// product that it will be given. An element's bits do not depend on how the caller divides the
// result, so long as it cuts the rows at multiples of kernels::kTileRows.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/dtype.h"
#include "iter/mover.h"
#include "kernels/linalg/gemm.h"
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

  // Whether a kernel can read its rows where they lie.
  bool has_ready_rows() const {
    return read.get().only_copies() && elements.column_step == read.get().source_size();
  }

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
  // Elements further below the diagonal than this are not wanted, and may end up holding anything.
  int64_t diagonal_offset = std::numeric_limits<int64_t>::max() / 2;
  // If set, it gets a checkpoint after each block.
  const Context* watcher = nullptr;

  // Reports the terms of all columns before `across`, and of those in it, the terms before `deep`
  // and those in it for `rows`.
  void checkpoint(Range across, Range deep, int64_t rows) const {
    if (watcher != nullptr) report(across, deep, rows);
  }
  void report(Range across, Range deep, int64_t rows) const;

  GemmProblem part(Range rows, Range columns) const {
    return {left.corner(rows.begin, 0),
            right.corner(0, columns.begin),
            result.corner(rows.begin, columns.begin),
            {rows.size(), columns.size(), shape.depth},
            update,
            diagonal_offset + columns.begin - rows.begin,
            watcher};
  }

  GemmProblem transposed() const {
    return {right.transposed(),
            left.transposed(),
            result.transposed(),
            {shape.columns, shape.rows, shape.depth},
            update};
  }

  // The update for the terms from `k` on.
  Update update_at(int64_t k) const {
    return k > 0 && update == Update::assign ? Update::add : update;
  }
};

// A packed and cache-sized block at a time, for all but thin products.
class PackedGemm {
 public:
  PackedGemm(Isa isa, DType dtype, const GemmShape& largest);

  size_t scratch_bytes() const { return left_bytes_ + right_bytes_ + stage_bytes_; }
  void run(const GemmProblem& product, std::byte* scratch) const;

  void subtract(const GemmOperand& left, const GemmOperand& right, const Tile& result,
                const GemmShape& shape, std::byte* scratch) const {
    run({left, right, result, shape, Update::subtract}, scratch);
  }

 private:
  void pack_right(const GemmOperand& right, const GemmShape& block, std::byte* strips,
                  std::byte* stage) const;
  void run_strip(kernels::GemmTile strip, std::byte* stage) const;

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

// Each element as a dot product, for few columns.
class DotGemm {
 public:
  DotGemm(Isa isa, DType dtype, const GemmShape& largest);

  size_t scratch_bytes() const { return (block_.rows + block_.columns) * ld_; }
  void run(const GemmProblem& product, std::byte* scratch) const;

 private:
  const kernels::GemmKernels& kernels_;
  int64_t size_;
  GemmShape block_;
  int64_t ld_;
};

// Each row as a combination of the right operand's rows, for few rows or little depth. The result's
// columns are contiguous.
class AxpyGemm {
 public:
  AxpyGemm(Isa isa, DType dtype, const GemmShape& largest);

  size_t scratch_bytes() const { return block_.depth * (ld_ + block_.rows * size_); }
  void run(const GemmProblem& product, std::byte* scratch) const;

 private:
  const kernels::GemmKernels& kernels_;
  int64_t size_;
  GemmShape block_;
  int64_t ld_;
};

}  // namespace tensor::linalg
