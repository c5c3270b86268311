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
#include "kernels/linalg/product.h"
#include "runtime/context.h"

namespace tensor::linalg {

using kernels::ProductShape;
using kernels::Update;

// Threads cut a result at multiples of these: whole tiles, strips and cache lines on every target.
inline constexpr int64_t kRowGrain = 16;
inline constexpr int64_t kColumnGrain = 48;

// What one term of a packed product takes, for each byte of an element.
inline constexpr double kNanosecondsPerTermByte = 0.006;

// A matrix, and how to turn its elements into the dtype that is computed in.
struct Multiplicand {
  Tile elements;
  std::reference_wrapper<const Mover> read;

  Multiplicand corner(int64_t row, int64_t column) const {
    return {elements.corner(row, column), read};
  }
  Multiplicand transposed() const { return {elements.transposed(), read}; }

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
struct Product {
  Multiplicand left;
  Multiplicand right;
  Tile result;
  ProductShape shape;
  Update update;
  // Elements further below the diagonal than this are not wanted, and may end up holding anything.
  int64_t reach = std::numeric_limits<int64_t>::max() / 2;
  // If set, it gets a checkpoint after each block.
  const Context* watcher = nullptr;

  // Reports the terms of all columns before `across`, and of those in it, the terms before `deep`
  // and those in it for `rows`.
  void checkpoint(Range across, Range deep, int64_t rows) const {
    if (watcher != nullptr) report(across, deep, rows);
  }
  void report(Range across, Range deep, int64_t rows) const;

  Product part(Range rows, Range columns) const {
    return {left.corner(rows.begin, 0),
            right.corner(0, columns.begin),
            result.corner(rows.begin, columns.begin),
            {rows.size(), columns.size(), shape.depth},
            update,
            reach + columns.begin - rows.begin,
            watcher};
  }

  Product transposed() const {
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
class PackedProduct {
 public:
  PackedProduct(Isa isa, DType dtype, const ProductShape& largest);

  size_t scratch_bytes() const { return left_bytes_ + right_bytes_ + stage_bytes_; }
  void run(const Product& product, std::byte* scratch) const;

  void subtract(const Multiplicand& left, const Multiplicand& right, const Tile& result,
                const ProductShape& shape, std::byte* scratch) const {
    run({left, right, result, shape, Update::subtract}, scratch);
  }

 private:
  void pack_right(const Multiplicand& right, const ProductShape& block, std::byte* strips,
                  std::byte* stage) const;
  void run_strip(kernels::TileProduct strip, std::byte* stage) const;

  const kernels::ProductKernels& kernels_;
  int64_t size_;
  Mover copy_;
  ProductShape block_;
  int64_t left_pitch_;
  int64_t left_bytes_;
  int64_t strip_bytes_;
  int64_t right_bytes_;
  int64_t stage_bytes_;
};

// Each element as a dot product, for few columns.
class DotProduct {
 public:
  DotProduct(Isa isa, DType dtype, const ProductShape& largest);

  size_t scratch_bytes() const { return (block_.rows + block_.columns) * pitch_; }
  void run(const Product& product, std::byte* scratch) const;

 private:
  const kernels::ProductKernels& kernels_;
  int64_t size_;
  ProductShape block_;
  int64_t pitch_;
};

// Each row as a combination of the right operand's rows, for few rows or little depth. The result's
// columns are contiguous.
class RowProduct {
 public:
  RowProduct(Isa isa, DType dtype, const ProductShape& largest);

  size_t scratch_bytes() const { return block_.depth * (pitch_ + block_.rows * size_); }
  void run(const Product& product, std::byte* scratch) const;

 private:
  const kernels::ProductKernels& kernels_;
  int64_t size_;
  ProductShape block_;
  int64_t pitch_;
};

}  // namespace tensor::linalg
