#include "ops/sort/sort.h"

#include <algorithm>
#include <span>

#include "base/error.h"
#include "iter/pace.h"
#include "kernels/index/lookup.h"
#include "kernels/sort/keys.h"
#include "ops/sort/key_sorter.h"
#include "ops/sort/lanes.h"
#include "ops/sort/orderer.h"

namespace tensor {
namespace {

using kernels::SortDirection;

SortDirection direction_of(uint32_t flags) {
  require_known_flags(flags, TSR_DESCENDING);
  return flags == TSR_DESCENDING ? SortDirection::descending : SortDirection::ascending;
}

// With this many keys for each value that they can have, counting them beats one thread's quicksort
// several times over.
constexpr int64_t kKeysPerCounter = 8;
constexpr int kMostThreadsForCounting = 3;

// For the keys of narrow elements, which lie within `values` / 2 of 0.
template <class Key>
void sort_by_counting(Key* keys, int64_t count, int64_t values, int64_t* counters,
                      const Context* threads) {
  std::fill_n(counters, values, 0);
  int64_t* count_of = counters + values / 2;
  for (int64_t first = 0; first < count; first += kStretchElements) {
    if (threads != nullptr) threads->checkpoint(first, count);
    for (const Key key : std::span(keys + first, std::min(kStretchElements, count - first)))
      ++count_of[key];
  }
  for (int64_t key = -values / 2; key < values / 2; ++key) {
    keys = std::fill_n(keys, count_of[key], static_cast<Key>(key));
  }
}

// Real elements are turned into keys and back, which needs no indices.
template <class Key>
void sort_by_keys(Context& context, const View& x, size_t axis, SortDirection direction,
                  const View& result) {
  const SortPlan plan(context, x, axis, &result, nullptr);
  const auto coder = kernels::key_coder<Key>(context.isa(), x.dtype, direction);
  const KeySorter<Key> sorter(context.isa());
  const int64_t length = x.shape[axis];
  const int64_t columns = plan.columns();
  const int64_t size = x.element_size();
  const bool in_result = size == sizeof(Key);
  const bool keys_are_elements = in_result && !is_inexact(x.dtype) && coder.rule.flip == 0;
  const int64_t values = size <= 2 ? int64_t{1} << 8 * size : 0;
  const int64_t counters = length >= kKeysPerCounter * values ? values : 0;
  const int64_t counter_bytes = counters * int64_t{sizeof(int64_t)};

  plan.run(
      in_result ? 0 : counter_bytes + length * columns * sizeof(Key), [&](const SortLanes& lanes) {
        auto* keys = reinterpret_cast<Key*>(in_result ? lanes.values : lanes.work + counter_bytes);
        const bool lost = coder.encode(lanes.input, length * columns, keys);
        if (columns > 1) {
          sorter.sort_columns(keys, length, columns);
        } else if (counters > 0 &&
                   (lanes.threads == nullptr || context.threads() <= kMostThreadsForCounting)) {
          sort_by_counting(keys, length, counters, reinterpret_cast<int64_t*>(lanes.work),
                           lanes.threads);
        } else {
          sorter.sort(keys, length, lanes.threads);
        }
        if (!keys_are_elements) coder.decode(keys, length * columns, lanes.values);
        for (int64_t column = 0; lost && column < columns; ++column) {
          coder.restore(lanes.input + column * size, length, columns, lanes.values + column * size);
        }
      });
}

// Copies the elements that the first k rows of `indices` name in each lane.
void gather_values(Isa isa, DType dtype, const SortLanes& lanes, int64_t* indices, int64_t k,
                   int64_t columns) {
  const int64_t size = size_of(dtype);
  constexpr int64_t kIndexSize = sizeof(int64_t);
  kernels::Lookup lookup{{lanes.values, columns * size, size},
                         {const_cast<std::byte*>(lanes.input), 0, size},
                         {reinterpret_cast<std::byte*>(indices), columns * kIndexSize, kIndexSize},
                         columns * size,
                         k,
                         columns};
  if (columns == 1) {
    lookup.indexed.column_step = 0;
    std::swap(lookup.rows, lookup.columns);
  }
  kernels::look_up(isa, kernels::Move::gather, dtype, lookup);
}

// Fills either result or both with the start of each lane's sorted order.
void sort_by_order(Context& context, const View& x, size_t axis, SortDirection direction,
                   const View* values, const View* indices) {
  const Isa isa = context.isa();
  const SortPlan plan(context, x, axis, values, indices);
  const auto coder = kernels::key_coder<int64_t>(isa, x.dtype, direction);
  const int64_t length = x.shape[axis];
  const int64_t k = (values != nullptr ? values : indices)->shape[axis];
  const int64_t columns = plan.columns();
  const Orderer orderer(isa, length);

  const int64_t count = length * columns;
  const int64_t key_count = count * kernels::keys_per_element(x.dtype);
  const bool in_result = indices != nullptr && k == length;
  const int64_t order_count = in_result ? 0 : count;
  const int64_t work_count = Orderer::work_for(length) + (k < length ? length : 0);

  plan.run((key_count + order_count + work_count) * sizeof(int64_t), [&](const SortLanes& lanes) {
    auto* keys = reinterpret_cast<int64_t*>(lanes.work);
    int64_t* order = in_result ? lanes.indices : keys + key_count;
    coder.encode(lanes.input, count, keys);
    if (columns > 1) {
      orderer.order_columns(keys, length, columns, order);
    } else {
      orderer.order_first({keys, key_count > count ? keys + count : nullptr, count}, k, order,
                          keys + key_count + order_count, lanes.threads);
    }
    if (indices != nullptr && !in_result) std::copy_n(order, k * columns, lanes.indices);
    if (values != nullptr) gather_values(isa, x.dtype, lanes, order, k, columns);
  });
}

}  // namespace

Ref<Tensor> sort(Context& context, const View& x, int64_t axis, uint32_t flags) {
  const SortDirection direction = direction_of(flags);
  const size_t along = checked_axis(axis, x.rank());
  Ref<Tensor> result = Tensor::empty(context.heap(), x.dtype, x.shape);
  if (x.size() == 0) return result;
  if (is_complex(x.dtype)) {
    sort_by_order(context, x, along, direction, result.get(), nullptr);
  } else if (x.element_size() == sizeof(int64_t)) {
    sort_by_keys<int64_t>(context, x, along, direction, *result);
  } else {
    sort_by_keys<int32_t>(context, x, along, direction, *result);
  }
  return result;
}

Ref<Tensor> argsort(Context& context, const View& x, int64_t axis, uint32_t flags) {
  const SortDirection direction = direction_of(flags);
  const size_t along = checked_axis(axis, x.rank());
  Ref<Tensor> result = Tensor::empty(context.heap(), DType::int64, x.shape);
  if (x.size() > 0) sort_by_order(context, x, along, direction, nullptr, result.get());
  return result;
}

std::array<Ref<Tensor>, 2> top_k(Context& context, const View& x, int64_t k, int64_t axis,
                                 uint32_t flags) {
  require_known_flags(flags, TSR_SMALLEST);
  const size_t along = checked_axis(axis, x.rank());
  if (k < 0 || k > x.shape[along]) {
    fail(TSR_OUT_OF_RANGE, "k is ", k, "; it must be 0 to ", x.shape[along], " for axis ", along,
         " of ", x.shape);
  }
  Layout first(x);
  first.shape[along] = k;
  Ref<Tensor> values = Tensor::empty(context.heap(), x.dtype, first.shape);
  Ref<Tensor> indices = Tensor::empty(context.heap(), DType::int64, first.shape);
  if (values->size() > 0) {
    // In a broadcast lane the first k win, however long it is.
    sort_by_order(context, x.strides[along] == 0 ? View(first) : x, along,
                  flags == TSR_SMALLEST ? SortDirection::ascending : SortDirection::descending,
                  values.get(), indices.get());
  }
  return {std::move(values), std::move(indices)};
}

}  // namespace tensor
