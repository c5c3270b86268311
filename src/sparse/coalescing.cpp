#include "sparse/coalescing.h"

#include <complex>
#include <utility>

#include "iter/pace.h"
#include "iter/transfer.h"
#include "ops/index/add_at.h"
#include "sparse/order.h"
#include "sparse/pattern.h"

namespace tensor {
namespace {

// In entries: more than the cache misses that a core can have in flight.
constexpr int64_t kPrefetchDistance = 32;

// Numbers the distinct cells in row-major order, and gives each entry its cell's number. The start
// of `order` becomes one entry for each cell. Returns how many cells there are.
int64_t number_cells(const Context& context, const Pattern& pattern, int64_t* order,
                     int64_t* cell_of_entry) {
  int64_t cells = 0;
  const int64_t count = pattern.count();
  // Positions are a fraction of the size of indices, and so miss the cache less.
  const uint32_t* positions = pattern.positions();
  const auto share_cell = [&](int64_t a, int64_t b) {
    return positions != nullptr ? positions[a] == positions[b]
                                : same_extents(pattern.index(a), pattern.index(b));
  };
  for_each_in_order(context, count, [&](int64_t i) {
    if (i + kPrefetchDistance < count) {
      const int64_t ahead = order[i + kPrefetchDistance];
      __builtin_prefetch(positions != nullptr ? static_cast<const void*>(positions + ahead)
                                              : pattern.index(ahead).data());
      __builtin_prefetch(cell_of_entry + ahead);
    }
    const int64_t entry = order[i];
    if (cells == 0 || !share_cell(entry, order[cells - 1])) order[cells++] = entry;
    cell_of_entry[entry] = cells - 1;
  });
  return cells;
}

Ref<Tensor> indices_of(Heap& heap, const Context& context, const Pattern& pattern,
                       const int64_t* entries, int64_t count) {
  const auto rank = static_cast<int64_t>(pattern.shape().size());
  Ref<Tensor> indices = Tensor::empty(heap, DType::int64, Dims{count, rank});
  auto* next = indices->as<int64_t>();
  for_each_in_order(context, count, [&](int64_t i) {
    if (i + kPrefetchDistance < count) {
      __builtin_prefetch(pattern.index(entries[i + kPrefetchDistance]).data());
    }
    for (const int64_t coordinate : pattern.index(entries[i])) *next++ = coordinate;
  });
  return indices;
}

}  // namespace

Coalescing::Coalescing() = default;
Coalescing::~Coalescing() = default;

Coalescing::Coalescing(Heap& heap, Context& context, const Pattern& pattern) {
  const Ref<Tensor> order = row_major_order(context, pattern);
  cell_of_entry_ = Tensor::empty(heap, DType::int64, order->shape);
  const int64_t count =
      number_cells(context, pattern, order->as<int64_t>(), cell_of_entry_->as<int64_t>());
  Ref<Tensor> indices = indices_of(heap, context, pattern, order->as<int64_t>(), count);
  cells_ = Pattern::create(heap, heap, context, pattern.shape(), std::move(indices));
}

bool Coalescing::merges_entries() const {
  return cells_ && cells_->count() < cell_of_entry_->size();
}

// Sums start from -0, the one number that changes nothing it is added to.
Ref<Tensor> Coalescing::sums_of(Heap& heap, Context& context, const View& values,
                                DType dtype) const {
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
