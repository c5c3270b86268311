#include "sparse/operations.h"

#include <utility>

#include "base/error.h"
#include "iter/pace.h"
#include "ops/copy.h"

namespace tensor {

Ref<Sparse> coalesce(Context& context, const Sparse& sparse, DType dtype) {
  Heap& heap = context.heap();
  const Pattern& pattern = sparse.pattern();
  if (pattern.is_coalesced()) {
    return Sparse::create(
        heap, pattern,
        dtype == sparse.dtype() ? sparse.share_values() : cast(context, sparse.values(), dtype));
  }
  const Coalescing coalescing(heap, context, pattern);
  return sparse.summed(heap, context, coalescing, dtype);
}

Ref<Sparse> permute(Context& context, const Sparse& sparse, AxisList axes) {
  const size_t rank = sparse.shape().size();
  if (axes && checked_axes(axes, rank).count() != rank) {
    fail(TSR_INVALID_ARGUMENT, "names ", axes->size(), " axes, but the shape is ", sparse.shape());
  }
  Dims sources;
  Dims shape;
  for (size_t place = 0; place < rank; ++place) {
    const size_t axis = axes ? checked_axis((*axes)[place], rank) : rank - 1 - place;
    sources.push_back(static_cast<int64_t>(axis));
    shape.push_back(sparse.shape()[axis]);
  }
  const Pattern& pattern = sparse.pattern();
  Ref<Tensor> indices = Tensor::empty(context.heap(), DType::int64, pattern.indices().shape);
  auto* next = indices->as<int64_t>();
  for_each_in_order(context, pattern.count(), [&](int64_t entry) {
    const Extents index = pattern.index(entry);
    for (const int64_t axis : sources) *next++ = index[axis];
  });
  return Sparse::adopt(context, shape, std::move(indices), sparse.share_values());
}

}  // namespace tensor
