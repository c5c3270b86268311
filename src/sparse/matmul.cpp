#include "sparse/operations.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/range_watch.h"
#include "core/overlap.h"
#include "core/promotion.h"
#include "iter/plan.h"
#include "iter/transfer.h"
#include "kernels/sparse/product.h"
#include "ops/index/indexing.h"
#include "sparse/dense_rows.h"

namespace tensor {
namespace {

// What an entry or a row costs, and what each byte of a dense row adds to that.
constexpr double kNanosecondsPerStep = 0.6;
constexpr double kNanosecondsPerByte = 0.012;

// Narrow integers wrap alike if they are cut at the end, and booleans count their true terms.
DType kernel_dtype(DType answer) {
  return is_inexact(answer) || size_of(answer) >= 4 ? computed_as(answer) : DType::int32;
}

// What the terms are promoted to for a result of some dtype. As in a sum, integers that go to a
// float result take float64, and real terms need no imaginary parts.
DType widened_for(DType product, DType result) {
  if (is_inexact(result))
    return is_inexact(product) ? promote(product, component_of(result)) : DType::float64;
  return product == DType::boolean || size_of(result) > size_of(product) ? result : product;
}

// The sparse side of a product as kernels take it.
struct SparseRows {
  const uint32_t* offsets;
  const uint32_t* columns;
  const std::byte* values;
};

// Threads take whole rows, in shares that count a step for each entry and each row.
void multiply_rows(Context& context, const SparseRows& sparse, const View& dense,
                   const View& result) {
  const size_t axis = result.rank() - 2;
  const int64_t rows = result.shape[axis];
  const int64_t width = result.shape.back();
  const int64_t size = result.element_size();
  const uint32_t* offsets = sparse.offsets;
  const int64_t steps = offsets[rows] + rows;
  const LoopPlan matrices(result.shape, ~AxisSet().set(axis).set(axis + 1));
  const int64_t all_steps = checked_multiply(matrices.iterations(), steps);
  const double each = kNanosecondsPerStep + kNanosecondsPerByte * static_cast<double>(width * size);
  const kernels::RowsMultiplier multiplier(context.isa(), result.dtype, width);
  const Split split = context.split(all_steps, each * static_cast<double>(all_steps));
  context.parallel_for(split, [&](Range share, int /*worker*/) {
    int64_t matrix = share.begin / steps;
    for (Cursor<2> at(matrices, matrix, {&dense, &result}); matrix * steps < share.end;
         ++matrix, at.advance()) {
      const int64_t first = first_row_from(offsets, rows, share.begin - matrix * steps);
      const int64_t end = first_row_from(offsets, rows, share.end - matrix * steps);
      if (first == end) continue;
      const kernels::RowsProduct product{
          .offsets = offsets + first,
          .columns = sparse.columns,
          .values = sparse.values,
          .rows = end - first,
          .dense = dense.data + at.offset(0),
          .dense_step = dense.strides[axis] * size,
          .result = result.data + at.offset(1) + first * result.strides[axis] * size,
          .result_step = result.strides[axis] * size,
          .width = width};
      const RangeWatch watch;
      multiplier(product);
      if (is_inexact(result.dtype) && watch.overflowed())
        kernels::repair_overflow(result.dtype, product);
    }
  });
}

Layout some_columns(const View& x, int64_t first, int64_t count) {
  return part_of(x, x.rank() - 1, {first, first + count});
}

// Writes `result`, which is of the kernels' dtype, has contiguous rows and is clear of `dense`.
void multiply(Context& context, const Sparse& sparse, size_t row_axis, const View& dense,
              const View& result) {
  const View& values = sparse.compressed_values(context, row_axis);
  const DenseRows dense_rows(context, sparse, row_axis, dense, result.dtype);
  SparseRows rows{sparse.pattern().compressed(context, row_axis).offsets(),
                  dense_rows.row_of_place(), values.data};
  std::optional<Temporary> cast_values;
  if (values.dtype != result.dtype)
    rows.values = cast_values.emplace(context, values, result.dtype).view().data;

  const View terms = dense_rows.layout();
  const int64_t block = columns_worth_copying(terms, sparse.count());
  if (block == 0) return multiply_rows(context, rows, terms, result);
  const Temporary copied(context.heap(), terms.dtype, some_columns(terms, 0, block).shape);
  const int64_t width = terms.shape.back();
  // There may be just one block, so each reports as an item of a serial loop.
  context.parallel_for({ceil_divide(width, block), 1}, [&](Range blocks, int /*worker*/) {
    for (int64_t index = blocks.begin; index < blocks.end; ++index) {
      // One column alone would be summed in a vector's order, so it overlaps the block before.
      const int64_t first = std::min(index * block, width - 2);
      const int64_t count = std::min(block, width - first);
      const Layout part = some_columns(copied.view(), 0, count);
      {
        const Unreported copying(context);
        transfer(context, some_columns(terms, first, count), part);
      }
      multiply_rows(context, rows, part, some_columns(result, first, count));
    }
  });
}

// A checked request.
class Product {
 public:
  Product(const Sparse& sparse, const View& dense, uint32_t flags)
      : sparse_(sparse),
        dense_(dense),
        dtype_(promote(sparse.dtype(), dense.dtype)),
        row_axis_((flags & TSR_ADJOINT) != 0 ? 1 : 0) {
    require_known_flags(flags, TSR_ADJOINT);
    sparse.require_matrix();
    if (dense.rank() == 0) {
      fail(TSR_SHAPE_MISMATCH, "dense has rank 0; it must be a vector or hold matrices");
    }
    const size_t axis = dense.rank() - std::min<size_t>(dense.rank(), 2);
    const int64_t columns = sparse.shape()[1 - row_axis_];
    if (dense.shape[axis] != columns) {
      fail(TSR_SHAPE_MISMATCH, row_axis_ == 1 ? "the adjoint of " : "", "sparse ", sparse.shape(),
           " has ", columns, " columns, but dense ", dense.shape, " has ", dense.shape[axis],
           " rows");
    }
    shape_ = Dims(dense.shape);
    shape_[axis] = sparse.shape()[row_axis_];
  }

  DType dtype() const { return dtype_; }
  Extents shape() const { return shape_; }

  void widen_for(DType result) { dtype_ = widened_for(dtype_, result); }

  void run(Context& context, const View& answer) const {
    if (answer.size() == 0) return;
    if (sparse_.count() == 0) {
      const Bool zero{0};
      return transfer(context, Layout::row_major(&zero, DType::boolean, {}), answer);
    }
    // Only integers are sure to distribute: opposite an infinity, repeats of 2 and -1 give NaN.
    const Sparse& sparse =
        is_inexact(dtype_) ? sparse_.without_repeats(context, computed_as(dtype_)) : sparse_;
    const Layout result = as_matrices(answer);
    Layout dense = as_matrices(dense_);

    // Columns and matrices that are broadcast are multiplied once.
    Dims distinct = result.shape;
    for (size_t axis = 0; axis < distinct.size(); ++axis) {
      if (axis != distinct.size() - 2 && dense.strides[axis] == 0) {
        distinct[axis] = dense.shape[axis] = 1;
      }
    }
    const DType computed = kernel_dtype(dtype());
    if (computed == dtype() && computed == result.dtype && same_extents(distinct, result.shape) &&
        (distinct.back() == 1 || result.strides.back() == 1) && !may_overlap(dense, result)) {
      return multiply(context, sparse, row_axis_, dense, result);
    }
    const Temporary sums(context.heap(), computed, distinct);
    multiply(context, sparse, row_axis_, dense, sums.view());
    transfer(context, sums.view(), result);
  }

 private:
  static Layout as_matrices(const View& x) {
    Layout layout(x);
    if (x.rank() == 1) layout.add_axis(1, 1);
    return layout;
  }

  const Sparse& sparse_;
  const View& dense_;
  DType dtype_;
  size_t row_axis_;
  Dims shape_;
};

}  // namespace

Ref<Tensor> sparse_matmul(Context& context, const Sparse& sparse, const View& dense,
                          uint32_t flags) {
  const Product product(sparse, dense, flags);
  Ref<Tensor> result = Tensor::empty(context.heap(), product.dtype(), product.shape());
  product.run(context, *result);
  return result;
}

void sparse_matmul_into(Context& context, const Sparse& sparse, const View& dense, uint32_t flags,
                        Tensor& result) {
  Product product(sparse, dense, flags);
  result.require_writable(product.shape());
  require_castable(product.dtype(), result.dtype);
  product.widen_for(result.dtype);
  product.run(context, result);
}

}  // namespace tensor
