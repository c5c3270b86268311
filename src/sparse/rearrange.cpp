#include "sparse/rearrange.h"

#include <complex>
#include <utility>

#include "base/error.h"
#include "iter/pace.h"
#include "iter/transfer.h"
#include "kernels/sparse/indexed.h"
#include "sparse/order.h"

namespace tensor {
namespace {

// In entries: more than the cache misses that a core can have in flight.
constexpr int64_t kPrefetchDistance = 32;

// How far coalescing has got after each step.
constexpr double kSorted = 0.5;
constexpr double kNumbered = 0.75;
constexpr double kSummed = 0.85;

Ref<Tensor> sorted_entries(const Context& context, const Pattern& pattern) {
  const Stage stage(context, 0, kSorted);
  return row_major_order(context, pattern);
}

// Sums start from -0, the one number that changes nothing it is added to.
Ref<Tensor> sums_of(Context& context, const Sparse& sparse, const int64_t* cell_of_entry,
                    int64_t cells) {
  Ref<Tensor> sums = Tensor::empty(context.heap(), sparse.dtype(), Dims{cells});
  {
    const Stage clearing(context, kNumbered, kNumbered);
    const std::complex<double> start(-0.0, -0.0);
    transfer(context, Layout::row_major(&start, DType::complex128, {}), *sums);
  }
  const Stage adding(context, kNumbered, kSummed);
  for_stretches_in_order(context, sparse.count(), [&](Range entries) {
    kernels::scatter_add<int64_t>(sparse.dtype(),
                                  sparse.values().data + entries.begin * size_of(sparse.dtype()),
                                  {sums->data, cell_of_entry + entries.begin, entries.size(),
                                   sparse.count() - entries.begin});
  });
  return sums;
}

// Numbers the distinct cells in row-major order, and gives each entry its cell's number. The start
// of `order` becomes one entry for each cell. Returns how many cells there are.
int64_t number_cells(const Context& context, const Pattern& pattern, int64_t* order,
                     int64_t* cell_of_entry) {
  int64_t cells = 0;
  const int64_t count = pattern.count();
  for_each_in_stage(context, kSorted, kNumbered, count, [&](int64_t i) {
    if (i + kPrefetchDistance < count) {
      __builtin_prefetch(pattern.index(order[i + kPrefetchDistance]).data());
      __builtin_prefetch(cell_of_entry + order[i + kPrefetchDistance]);
    }
    const int64_t entry = order[i];
    if (cells == 0 || !same_extents(pattern.index(entry), pattern.index(order[cells - 1]))) {
      order[cells++] = entry;
    }
    cell_of_entry[entry] = cells - 1;
  });
  return cells;
}

Ref<Tensor> indices_of(const Context& context, const Pattern& pattern, const int64_t* entries,
                       int64_t count) {
  const auto rank = static_cast<int64_t>(pattern.shape().size());
  Ref<Tensor> indices = Tensor::empty(context.heap(), DType::int64, Dims{count, rank});
  auto* next = indices->as<int64_t>();
  for_each_in_stage(context, kSummed, 1, count, [&](int64_t i) {
    if (i + kPrefetchDistance < count) {
      __builtin_prefetch(pattern.index(entries[i + kPrefetchDistance]).data());
    }
    for (const int64_t coordinate : pattern.index(entries[i])) *next++ = coordinate;
  });
  return indices;
}

}  // namespace

Ref<Sparse> coalesce(Context& context, const Sparse& sparse) {
  Heap& heap = context.heap();
  const Pattern& pattern = sparse.pattern();
  if (pattern.is_coalesced()) return Sparse::create(heap, pattern, sparse.share_values());

  const Ref<Tensor> order = sorted_entries(context, pattern);
  const Ref<Tensor> cell_of_entry = Tensor::empty(heap, DType::int64, order->shape);
  const int64_t cells =
      number_cells(context, pattern, order->as<int64_t>(), cell_of_entry->as<int64_t>());
  Ref<Tensor> sums = sums_of(context, sparse, cell_of_entry->as<int64_t>(), cells);
  return Sparse::adopt(context, sparse.shape(),
                       indices_of(context, pattern, order->as<int64_t>(), cells), std::move(sums));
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
  for_each_in_stage(context, 0, 0.5, pattern.count(), [&](int64_t entry) {
    const Extents index = pattern.index(entry);
    for (const int64_t axis : sources) *next++ = index[axis];
  });
  const Stage checking(context, 0.5, 1);
  return Sparse::adopt(context, shape, std::move(indices), sparse.share_values());
}

}  // namespace tensor
