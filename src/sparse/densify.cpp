#include "sparse/densify.h"

#include <array>

#include "core/promotion.h"
#include "iter/transfer.h"
#include "kernels/map.h"
#include "ops/number.h"
#include "ops/recipes.h"
#include "runtime/scratch.h"
#include "sparse/locator.h"

namespace tensor {
namespace {

constexpr double kNanosecondsToWiden = 0.5;

// The first bytes of each element of `wide`, as elements of a dtype that is no larger.
Layout narrowed(const View& wide, DType dtype) {
  Layout narrow(wide);
  narrow.dtype = dtype;
  for (int64_t& stride : narrow.strides) stride *= wide.element_size() / size_of(dtype);
  return narrow;
}

// Casts `narrow`, which lies inside the elements of row-major `wide`, to those elements.
void widen(Context& context, const View& narrow, const View& wide) {
  const kernels::MapKernel cast = kernels::cast_kernel(context.isa(), narrow.dtype, wide.dtype);
  const Split split =
      context.split(wide.size(), static_cast<double>(wide.size()) * kNanosecondsToWiden);
  const Scratch scratch(context.heap(), kEntriesPerBlock * narrow.element_size(), split.workers);
  context.parallel_for(split, [&](Range cells, int worker) {
    const std::byte* packed = scratch.of(worker);
    for_each_block(cells, [&](Range block) {
      pack_elements(context.isa(), narrow, block, scratch.of(worker));
      cast(&packed, wide.data + block.begin * wide.element_size(), block.size());
    });
  });
}

// The dense form, cast to a dtype that the sparse tensor's promotes to. Repeats must wrap or round
// in their own dtype first, so they add up inside the wider elements.
Ref<Tensor> to_dense_as(Context& context, const Sparse& sparse, DType dtype) {
  Ref<Tensor> result = Tensor::zeros(context.heap(), dtype, sparse.shape());
  const Layout sums = narrowed(*result, sparse.dtype());
  add_entries(context, sparse, sums);
  if (dtype != sparse.dtype()) widen(context, sums, *result);
  return result;
}

void add(Context& context, const View& a, const View& b, const View& result) {
  const MapRecipe recipe = binary_recipe(context.isa(), TSR_ADD, a.dtype, b.dtype);
  map_elements(context, recipe, std::array{&a, &b}, result);
}

}  // namespace

// Repeats must add up in stored order, so entries are shared out only if their cells are distinct.
void add_entries(Context& context, const Sparse& sparse, const View& cells, std::byte* lost) {
  struct Buffers {
    std::array<std::byte, kEntriesPerBlock * Locator::kScratchPerEntry> offsets;
    std::array<std::byte, kEntriesPerBlock * kLargestElement> values;
  };
  const Locator locator(context.isa(), sparse.pattern(), cells);
  const bool distinct =
      sparse.pattern().is_coalesced() && same_extents(cells.shape, sparse.shape());
  const double shareable = distinct ? static_cast<double>(sparse.count()) : 0;
  const Split split = context.split(sparse.count(), shareable * kNanosecondsPerEntry);
  const Scratch scratch(context.heap(), sizeof(Buffers), split.workers);

  context.parallel_for(split, [&](Range entries, int worker) {
    Buffers& buffers = *scratch.of<Buffers>(worker);
    for_each_block(entries, [&](Range block) {
      const std::byte* values = sparse.values().data + block.begin * size_of(sparse.dtype());
      if (sparse.dtype() != cells.dtype) {
        const auto cast = kernels::cast_kernel(context.isa(), sparse.dtype(), cells.dtype);
        cast(&values, buffers.values.data(), block.size());
        values = buffers.values.data();
      }
      locator.scatter_add(block, buffers.offsets.data(), values, lost);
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
