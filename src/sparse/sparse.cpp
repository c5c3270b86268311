#include "sparse/sparse.h"

#include "base/error.h"
#include "ops/copy.h"

namespace tensor {
namespace {

void check_coo(const View& indices, const View& values, Extents shape) {
  require_no_negative_length(shape);
  if (indices.dtype != DType::int64 && indices.dtype != DType::int32) {
    fail(TSR_UNSUPPORTED_DTYPE, "indices are ", indices.dtype, "; they must be int64 or int32");
  }
  if (values.rank() != 1) {
    fail(TSR_SHAPE_MISMATCH, "values have shape ", values.shape, "; they must have one axis");
  }
  const Dims expected{values.shape[0], static_cast<int64_t>(shape.size())};
  if (!same_extents(indices.shape, expected)) {
    fail(TSR_SHAPE_MISMATCH, "indices have shape ", indices.shape, ", but values ", values.shape,
         " in a tensor of shape ", shape, " need indices ", Extents(expected));
  }
}

}  // namespace

Ref<Sparse> Sparse::from_coo(Context& context, const View& indices, const View& values,
                             Extents shape) {
  check_coo(indices, values, shape);
  // Values first: at rank 0 only their size shows that a broadcast count is too large to walk.
  Ref<Tensor> copied = copy(context, values);
  return adopt(context, shape, cast(context, indices, DType::int64), std::move(copied));
}

Ref<Sparse> Sparse::adopt(Context& context, Extents shape, Ref<Tensor> indices,
                          Ref<Tensor> values) {
  const Ref<Pattern> pattern = Pattern::create(context.heap(), context, shape, std::move(indices));
  return create(context.heap(), *pattern, std::move(values));
}

Ref<Tensor> Sparse::share_indices() const {
  return pattern_->indices().view(pattern_->indices(), Access::read_only);
}

Ref<Tensor> Sparse::share_values() const { return values_->view(*values_, Access::read_only); }

void Sparse::require_covers(const View& dense) const {
  if (!broadcasts_to(dense.shape, shape())) {
    fail(TSR_SHAPE_MISMATCH, "dense shape ", dense.shape, " does not broadcast to sparse shape ",
         shape(), "; this operation broadcasts dense to sparse only");
  }
}

}  // namespace tensor
