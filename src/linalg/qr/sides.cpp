#include "linalg/qr/sides.h"

namespace tensor::linalg {
namespace {

// Enough for products to run at full speed.
constexpr int64_t kMostColumns = 384;

Dims result_shape(const Batched& matrices, int64_t rows, int64_t result_rows, const char* name,
                  const View& rhs) {
  require_rank(rhs, 1, name, "[..., M, P] or [M]");
  const Extents inner = rhs.shape.last(std::min<size_t>(rhs.rank(), 2));
  if (inner[0] != rows) {
    fail(TSR_SHAPE_MISMATCH, "for ", matrices.name, " ", matrices.tensor.shape, ", ", name,
         " must have ", rows, " rows, but ", rhs.shape, " has ", inner[0],
         inner.back() == rows ? "; a batch of vectors is [..., M, 1]" : "");
  }
  Dims shape = broadcast_batches(matrices, {name, rhs, inner.size()});
  require_rank_fits(static_cast<int64_t>(shape.size()) + 2);
  shape.push_back(result_rows);
  shape.append(inner.subspan(1));
  return shape;
}

}  // namespace

RightHandSides::RightHandSides(Context& context, const Batched& matrices, int64_t rows,
                               int64_t result_rows, const char* name, const View& rhs, DType dtype)
    : result_(Tensor::empty(context.heap(), dtype,
                            result_shape(matrices, rows, result_rows, name, rhs))),
      sides_(rhs, *result_),
      width_(std::min(column_count(sides_.rhs), kMostColumns)),
      columns_each_(static_cast<double>(column_count(sides_.rhs))) {
  const Extents whole = batch_axes(sides_.result, 2).shape;
  const Extents given = batch_axes(matrices.tensor, 2).shape;
  own_ = Dims(whole.size() - given.size(), 1);
  own_.append(given);
  for (size_t axis = 0; axis < whole.size(); ++axis) {
    shared_.push_back(own_[axis] == 1 && result_->size() > 0 ? whole[axis] : 1);
    columns_each_ *= static_cast<double>(shared_.back());
  }
  if (result_->size() == 0) width_ = 0;
}

}  // namespace tensor::linalg
