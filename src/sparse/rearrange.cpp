#include "sparse/rearrange.h"

#include <complex>
#include <utility>

#include "base/error.h"
#include "iter/transfer.h"
#include "kernels/sparse/indexed.h"
#include "sparse/order.h"

namespace tensor {
namespace {

// In entries: more than the cache misses that a core can have in flight.
constexpr int64_t kPrefetchDistance = 32;

// Numbers the distinct cells in row-major order, and gives each entry its cell's number. The start
// of `order` becomes one entry for each cell. Returns how many cells there are.
int64_t number_cells(const Pattern& pattern, int64_t* order, int64_t* cell_of_entry) {
  int64_t cells = 0;
  for (int64_t i = 0, count = pattern.count(); i < count; ++i) {
    if (i + kPrefetchDistance < count) {
      __builtin_prefetch(pattern.index(order[i + kPrefetchDistance]).data());
      __builtin_prefetch(cell_of_entry + order[i + kPrefetchDistance]);
    }
    const int64_t entry = order[i];
    if (cells == 0 || !same_extents(pattern.index(entry), pattern.index(order[cells - 1]))) {
      order[cells++] = entry;
    }
    cell_of_entry[entry] = cells - 1;
  }
  return cells;
}

Ref<Tensor> indices_of(Heap& heap, const Pattern& pattern, const int64_t* entries, int64_t count) {
  const auto rank = static_cast<int64_t>(pattern.shape().size());
  Ref<Tensor> indices = Tensor::empty(heap, DType::int64, Dims{count, rank});
  auto* next = indices->as<int64_t>();
  for (int64_t i = 0; i < count; ++i) {
    if (i + kPrefetchDistance < count) {
      __builtin_prefetch(pattern.index(entries[i + kPrefetchDistance]).data());
    }
    for (const int64_t coordinate : pattern.index(entries[i])) *next++ = coordinate;
  }
  return indices;
}

}  // namespace

Ref<Sparse> coalesce(Context& context, const Sparse& sparse) {
  Heap& heap = context.heap();
  const Pattern& pattern = sparse.pattern();
  if (pattern.is_coalesced()) return Sparse::create(heap, pattern, sparse.share_values());

  const Ref<Tensor> order = row_major_order(context, pattern);
  const Ref<Tensor> cell_of_entry = Tensor::empty(heap, DType::int64, order->shape);
  const int64_t cells = number_cells(pattern, order->as<int64_t>(), cell_of_entry->as<int64_t>());

  // Sums start from -0, the one number that changes nothing it is added to.
  Ref<Tensor> sums = Tensor::empty(heap, sparse.dtype(), Dims{cells});
  const std::complex<double> start(-0.0, -0.0);
  transfer(context, Layout::row_major(&start, DType::complex128, {}), *sums);
  kernels::scatter_add<int64_t>(
      sparse.dtype(), sparse.values().data,
      {sums->data, cell_of_entry->as<int64_t>(), sparse.count(), sparse.count()});
  return Sparse::adopt(context, sparse.shape(),
                       indices_of(heap, pattern, order->as<int64_t>(), cells), std::move(sums));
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
  for (int64_t entry = 0, count = pattern.count(); entry < count; ++entry) {
    const Extents index = pattern.index(entry);
    for (const int64_t axis : sources) *next++ = index[axis];
  }
  return Sparse::adopt(context, shape, std::move(indices), sparse.share_values());
}

}  // namespace tensor
