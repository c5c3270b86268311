#include "linalg/dense/dense_factor.h"

#include <algorithm>

#include "linalg/dense/middling_cholesky.h"
#include "linalg/systems.h"
#include "ops/copy.h"

namespace tensor::linalg {
namespace {

// Rows at least this long are padded, which keeps a column out of a single cache set.
constexpr int64_t kShortestPaddedRowBytes = 512;

Dims with_axes(Extents batch, std::initializer_list<int64_t> lengths) {
  Dims shape(batch);
  shape.append(lengths);
  return shape;
}

// Cholesky computes on some elements below the diagonal before it sets them.
Ref<Tensor> allocate_squares(Context& context, DType dtype, Extents batch, int64_t order,
                             bool cholesky) {
  const int64_t padded = cholesky && MiddlingCholesky::suits(dtype, order)
                             ? MiddlingCholesky::padded_order(context.isa(), dtype, order)
                             : order;
  const int64_t bytes = checked_multiply(padded, size_of(dtype));
  const int64_t pitch =
      bytes < kShortestPaddedRowBytes ? padded : spread_over_sets(bytes) / size_of(dtype);
  Ref<Tensor> rows = (cholesky ? Tensor::zeros : Tensor::empty)(context.heap(), dtype,
                                                                with_axes(batch, {order, pitch}));
  if (pitch == order) return rows;
  Layout squares(*rows);
  squares.shape[squares.shape.size() - 1] = order;
  return rows->view(squares);
}

}  // namespace

DenseFactor::DenseFactor(Context& context, const View& matrices, DType dtype, DenseKind kind,
                         Norms norms)
    : Factor(context.heap(), batch_axes(matrices, 2).shape,
             stored_part(batch_axes(matrices, 2)).shape, column_count(matrices), dtype),
      squares_(allocate_squares(context, dtype, held(), order(), kind != DenseKind::lu)) {
  if (kind == DenseKind::lu) {
    pivots_ = Tensor::empty(context.heap(), DType::int64, with_axes(held(), {order()}));
  }
  if (squares_->size() == 0) return;
  if (norms == Norms::kept) norms_ = Tensor::empty(context.heap(), DType::float64, held());
  factor_squares(context, {{matrices.data, matrices.dtype, squares_->shape, matrices.strides},
                           kind == DenseKind::cholesky_of_lower,
                           *squares_,
                           pivots_.get(),
                           norms_.get()});
}

Triangles DenseFactor::triangles(bool upper) const {
  return {{first_matrix(*squares_), order(), order() - 1, !upper && !shares_diagonal()},
          upper,
          false,
          batch_axes(*squares_, 2)};
}

TriangularFactors DenseFactor::factors() const {
  return {triangles(false), triangles(true),
          order() * squares_->strides[held().size()] * size_of(dtype()),
          pivots_ ? pivots_->as<int64_t>() : nullptr};
}

Ref<Tensor> DenseFactor::triangle(Context& context, bool upper) const {
  Ref<Tensor> result = in_stage(context, 0, 0.8, [&] { return copy(context, *squares_); });
  const Stage stage(context, 0.8, 1);
  const int64_t order = this->order();
  const int64_t rows = result->size() == 0 ? 0 : result->size() / order;
  visit_computed(dtype(), [&]<class T>(T) {
    for (int64_t index = 0; index < rows; ++index) {
      if (index % kCheckedRows == kCheckedRows - 1) context.checkpoint(index, rows);
      T* row = result->as<T>() + index * order;
      T* diagonal = row + index % order;
      std::fill(upper ? row : diagonal + 1, upper ? diagonal : row + order, T(0));
      if (!upper && !shares_diagonal()) *diagonal = 1;
    }
  });
  return result;
}

}  // namespace tensor::linalg
