#include "sparse/from_dense.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "ops/copy.h"
#include "runtime/scratch.h"
#include "sparse/locator.h"
#include "sparse/rearrange.h"

namespace tensor {
namespace {

// Moves an index some cells on in row-major order.
void advance(Dims& index, Extents shape, int64_t cells) {
  for (size_t axis = shape.size(); axis-- > 0 && cells > 0;) {
    index[axis] += cells;
    if (index[axis] < shape[axis]) return;
    cells = index[axis] / shape[axis];
    index[axis] %= shape[axis];
  }
}

// Calls body(position) for each byte that is not zero, and passes over the others eight at a time.
template <class Body>
void for_each_set(std::span<const uint8_t> mask, const Body& body) {
  constexpr uint64_t kLowBits = 0x7F7F7F7F7F7F7F7F;
  size_t at = 0;
  for (uint64_t word = 0; at + sizeof(word) <= mask.size(); at += sizeof(word)) {
    std::memcpy(&word, &mask[at], sizeof(word));
    uint64_t tops = (((word & kLowBits) + kLowBits) | word) & ~kLowBits;
    for (; tops != 0; tops &= tops - 1) body(static_cast<int64_t>(at) + std::countr_zero(tops) / 8);
  }
  for (; at < mask.size(); ++at) {
    if (mask[at] != 0) body(static_cast<int64_t>(at));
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
  const Ref<Tensor> booleans = cast(context, stored, DType::boolean);
  const std::span<const uint8_t> mask(booleans->as<uint8_t>(), booleans->size());
  const int64_t count = (std::ssize(mask) - std::ranges::count(mask, uint8_t{0})) * copies;
  Ref<Tensor> indices =
      Tensor::empty(context.heap(), DType::int64, Dims{count, static_cast<int64_t>(x.rank())});

  auto* next = indices->as<int64_t>();
  Dims index(x.rank(), 0);
  Dims shift(x.rank(), 0);
  int64_t reached = 0;
  for_each_set(mask, [&](int64_t position) {
    advance(index, stored.shape, position - reached);
    reached = position;
    for (int64_t made = 0; made < copies; ++made) {
      for (size_t axis = 0; axis < index.size(); ++axis) *next++ = index[axis] + shift[axis];
      if (copies > 1) advance(shift, spread, 1);
    }
  });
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
