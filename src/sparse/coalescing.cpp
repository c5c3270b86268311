#include "sparse/coalescing.h"

#include <algorithm>
#include <complex>
#include <utility>

#include "iter/pace.h"
#include "iter/transfer.h"
#include "kernels/sparse/indexed.h"
#include "ops/copy.h"
#include "ops/index/add_at.h"
#include "sparse/order.h"
#include "sparse/pattern.h"

namespace tensor {
namespace {

// In entries: more than the cache misses that a core can have in flight.
constexpr int64_t kPrefetchDistance = 32;

// Lists the index of each distinct cell, and returns how many there are. In `order`, it inverts the
// entries that repeat the one before them.
int64_t list_cells(const Context& context, const Pattern& pattern, int64_t* order,
                   int64_t* listed) {
  const int64_t count = pattern.count();
  const int64_t rank = std::ssize(pattern.shape());
  const int64_t* indices = pattern.indices().as<int64_t>();
  int64_t all_cells = 0;
  for_stretches_in_order(context, count, [=, &all_cells](Range places) {
    int64_t cells = all_cells;
    const int64_t* before = listed + std::max<int64_t>(cells - 1, 0) * rank;
    for (int64_t i = places.begin; i < places.end; ++i) {
      if (i + kPrefetchDistance < count)
        __builtin_prefetch(indices + order[i + kPrefetchDistance] * rank);
      const int64_t* index = indices + order[i] * rank;
      int64_t differences = i == 0 ? 1 : 0;
      for (int64_t axis = 0; axis < rank; ++axis) {
        listed[cells * rank + axis] = index[axis];
        differences |= index[axis] ^ before[axis];
      }
      before = index;
      order[i] ^= differences == 0 ? -1 : 0;
      cells += differences == 0 ? 0 : 1;
    }
    all_cells = cells;
  });
  return all_cells;
}

Ref<Tensor> number_cells(Heap& heap, const Context& context, const View& marked_order) {
  Ref<Tensor> numbers = Tensor::empty(heap, DType::int64, marked_order.shape);
  auto* cell_of_entry = numbers->as<int64_t>();
  const int64_t* order = marked_order.as<int64_t>();
  const int64_t count = marked_order.size();
  const auto entry_at = [=](int64_t i) { return std::max(order[i], ~order[i]); };
  int64_t cell = -1;
  for_each_in_order(context, count, [&](int64_t i) {
    if (i + kPrefetchDistance < count)
      __builtin_prefetch(cell_of_entry + entry_at(i + kPrefetchDistance));
    cell += order[i] < 0 ? 0 : 1;
    cell_of_entry[entry_at(i)] = cell;
  });
  return numbers;
}

}  // namespace

Coalescing::Coalescing() = default;
Coalescing::~Coalescing() = default;

Coalescing::Coalescing(Heap& heap, Context& context, const Pattern& pattern)
    : order_(row_major_order(context, pattern)) {
  Ref<Tensor> indices = Tensor::empty(heap, DType::int64, pattern.indices().shape);
  const int64_t count = list_cells(context, pattern, order_->as<int64_t>(), indices->as<int64_t>());
  const Unreported finishing(context);
  if (count < pattern.count()) {
    cell_of_entry_ = number_cells(heap, context, *std::exchange(order_, {}));
    Ref<Tensor> fitted = Tensor::empty(heap, DType::int64, Dims{count, indices->shape[1]});
    transfer(context, Layout::row_major(indices->data, DType::int64, fitted->shape), *fitted);
    indices = std::move(fitted);
  }
  cells_ = Pattern::create(heap, heap, context, pattern.shape(), std::move(indices));
}

bool Coalescing::merges_entries() const { return static_cast<bool>(cell_of_entry_); }

// Sums start from -0, the one number that changes nothing it is added to.
Ref<Tensor> Coalescing::sums_of(Heap& heap, Context& context, const View& values,
                                DType dtype) const {
  if (!merges_entries()) {
    Ref<Tensor> arranged = Tensor::empty(heap, values.dtype, values.shape);
    const int64_t count = values.size();
    for_stretches_in_order(context, count, [&](Range places) {
      kernels::gather<int64_t>(
          values.dtype,
          {values.data, order_->as<int64_t>() + places.begin, places.size(), count - places.begin},
          arranged->data + places.begin * values.element_size());
    });
    return dtype == values.dtype ? arranged : cast(context, *arranged, dtype);
  }
  Ref<Tensor> sums = Tensor::empty(heap, dtype, Dims{cells_->count()});
  {
    const Unreported clearing(context);
    const std::complex<double> start(-0.0, -0.0);
    transfer(context, Layout::row_major(&start, DType::complex128, {}), *sums);
  }
  add_at(context, *cell_of_entry_, values, 0, *sums);
  return sums;
}

}  // namespace tensor
