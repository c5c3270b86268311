#include "sparse/operations.h"

#include <utility>

#include "ops/index/masks.h"
#include "runtime/scratch.h"
#include "sparse/locator.h"

namespace tensor {
namespace {

// Moves an index to the next in row-major order, and from the last back to the first.
void advance(Dims& index, Extents shape) {
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (++index[axis] < shape[axis]) return;
    index[axis] = 0;
  }
}

// Each element in memory is looked at once, and then listed at every index that it is broadcast to.
Ref<Tensor> indices_of_nonzeros(Context& context, const View& x) {
  Layout stored(x);
  Dims spread(x.rank(), 1);
  int64_t copies = 1;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (x.strides[axis] == 0 && x.shape[axis] > 0) std::swap(stored.shape[axis], spread[axis]);
    copies *= spread[axis];
  }
  const Ref<Tensor> found = nonzero(context, stored);
  const int64_t rank = found->shape[0];
  const int64_t count = found->shape[1];
  Ref<Tensor> indices = Tensor::empty(context.heap(), DType::int64, Dims{count * copies, rank});

  auto* next = indices->as<int64_t>();
  Dims shift(x.rank(), 0);
  for (int64_t entry = 0; entry < count && rank > 0; ++entry) {
    const int64_t* index = found->as<int64_t>() + entry;
    for (int64_t made = 0; made < copies; ++made) {
      for (int64_t axis = 0; axis < rank; ++axis) *next++ = index[axis * count] + shift[axis];
      if (copies > 1) advance(shift, spread);
    }
  }
  return indices;
}

}  // namespace

Ref<Sparse> from_dense(Context& context, const View& x) {
  Heap& heap = context.heap();
  const Ref<Pattern> pattern =
      Pattern::create(heap, context, x.shape, indices_of_nonzeros(context, x));
  Ref<Tensor> values = Tensor::empty(heap, x.dtype, Dims{pattern->count()});
  const Locator locator(context.isa(), *pattern, x);
  const Scratch scratch(heap, kEntriesPerBlock * Locator::kScratchPerEntry);
  for_each_block({0, pattern->count()}, [&](Range block) {
    locator.gather(block, scratch.of(), values->data + block.begin * x.element_size());
  });
  const Ref<Sparse> listed = Sparse::create(heap, *pattern, std::move(values));
  return pattern->is_coalesced() ? listed : coalesce(context, *listed);
}

}  // namespace tensor
