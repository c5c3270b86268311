#include "sparse/operations.h"

#include <array>
#include <optional>

#include "core/promotion.h"
#include "iter/mover.h"
#include "iter/pace.h"
#include "ops/index/add_at.h"
#include "ops/number.h"
#include "ops/recipes.h"
#include "runtime/scratch.h"
#include "sparse/locator.h"

namespace tensor {
namespace {

// Floats that may share a cell need totals that are wider than it.
void add_repeating_floats(Context& context, const Sparse& sparse, const View& cells) {
  const Pattern& pattern = sparse.pattern();
  const Extents shape = pattern.shape();
  const Scratch memory(context.heap(), sparse.count() * sizeof(int64_t));
  auto* positions = memory.of<int64_t>();
  std::optional<Unreported> locating(context);
  for_each_in_order(context, sparse.count(), [&](int64_t entry) {
    if (pattern.positions() != nullptr) {
      positions[entry] = pattern.positions()[entry];
      return;
    }
    const Extents index = pattern.index(entry);
    int64_t position = 0;
    for (size_t axis = 0; axis < shape.size(); ++axis)
      position = position * shape[axis] + index[axis];
    positions[entry] = position;
  });
  locating.reset();
  add_at(context, Layout::row_major(positions, DType::int64, sparse.values().shape),
         sparse.values(), 0, Layout::row_major(cells.data, cells.dtype, Dims{cells.size()}));
}

// The dense form, in a dtype that the sparse tensor's promotes to.
Ref<Tensor> to_dense_as(Context& context, const Sparse& sparse, DType dtype) {
  Ref<Tensor> result = Tensor::zeros(context.heap(), dtype, sparse.shape());
  if (is_inexact(dtype) && sparse.pattern().may_repeat()) {
    add_repeating_floats(context, sparse, *result);
  } else {
    add_entries(context, sparse, *result);
  }
  return result;
}

void add(Context& context, const View& a, const View& b, const View& result) {
  const MapRecipe recipe = binary_recipe(context.isa(), TSR_ADD, a.dtype, b.dtype);
  map_elements(context, recipe, std::array{&a, &b}, result);
}

}  // namespace

// Repeats must add up in stored order, so entries are shared out only if their cells are distinct.
void add_entries(Context& context, const Sparse& sparse, const View& cells, std::byte* excess,
                 const uint32_t* offsets) {
  struct Workspace {
    std::array<std::byte, kEntriesPerBlock * Locator::kScratchPerEntry> offsets;
    std::array<std::byte, kEntriesPerBlock * kLargestElement> values;
  };
  const Locator locator(context.isa(), sparse.pattern(), cells, offsets);
  const Mover cast(context.isa(), sparse.dtype(), cells.dtype);
  const bool distinct =
      sparse.pattern().is_coalesced() && same_extents(cells.shape, sparse.shape());
  const double shareable = distinct ? static_cast<double>(sparse.count()) : 0;
  const Split split = context.split(sparse.count(), shareable * kNanosecondsPerEntry);
  const Scratch scratch(context.heap(), sizeof(Workspace), split.workers);

  context.parallel_for(split, [&](Range entries, int worker) {
    Workspace& work = *scratch.of<Workspace>(worker);
    for_each_block(entries, [&](Range block) {
      const std::byte* values = sparse.values().data + block.begin * size_of(sparse.dtype());
      locator.scatter_add(block, work.offsets.data(),
                          cast.pack(values, block.size(), work.values.data()), excess);
    });
  });
}

Ref<Tensor> to_dense(Context& context, const Sparse& sparse) {
  return to_dense_as(context, sparse, sparse.dtype());
}

Ref<Tensor> sparse_plus_dense(Context& context, const Sparse& sparse, const Tensor& operand) {
  const Settled settled(context.isa(), operand, promote_with_scalar(sparse.dtype(), operand.dtype));
  const View& dense = *settled;
  sparse.require_covers(dense);
  const DType dtype = promote(sparse.dtype(), dense.dtype);
  if (sparse.pattern().may_repeat()) {
    Ref<Tensor> result = to_dense_as(context, sparse, dtype);
    add(context, *result, dense, *result);
    return result;
  }

  // Without repeats one pass over the result will do. It adds zero, where a copy would keep -0.
  Ref<Tensor> result = Tensor::empty(context.heap(), dtype, sparse.shape());
  alignas(kLargestElement) std::array<std::byte, kLargestElement> zero{};
  add(context, View{zero.data(), dtype, {}, {}}, dense, *result);
  add_entries(context, sparse, *result);
  return result;
}

}  // namespace tensor
