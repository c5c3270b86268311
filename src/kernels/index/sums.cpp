#include "kernels/index/sums.h"

#include <algorithm>

#include "core/convert.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/index/sums.cpp"
#include <hwy/foreach_target.h>

#include "kernels/totals-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// Elements are prefetched further ahead than a core has cache misses in flight. Rows are less far,
// and only as much of them as the hardware needs to follow on.
constexpr int64_t kElementsAhead = 48;
constexpr int64_t kRowsAhead = 8;
constexpr int64_t kPrefetchedBytes = 256;

// Calls body(column, element) along a row.
template <class T, class Body>
HWY_INLINE void for_each_in_row(const Tile& tile, int64_t row, int64_t width, const Body& body) {
  std::byte* start = tile.at(row, 0);
  if (const int64_t step = tile.column_step; step != sizeof(T)) {
    for (int64_t i = 0; i < width; ++i) body(i, *reinterpret_cast<T*>(start + i * step));
    return;
  }
#pragma omp simd
  for (int64_t i = 0; i < width; ++i) body(i, reinterpret_cast<T*>(start)[i]);
}

template <class T, class Total>
HWY_NOINLINE void load_row(const Tile& result, int64_t row, int64_t width, Total* totals) {
  for_each_in_row<T>(result, row, width, [totals](int64_t i, T element) HWY_ATTR {
    totals[i] = Total::of(convert<double>(element));
  });
}

template <class T, class Total>
void add_row(const Tile& values, int64_t row, int64_t width, Total* totals) {
  if constexpr (std::is_same_v<Total, WideSum>) {
    for_each_in_row<T>(values, row, width, [totals](int64_t i, T value) HWY_ATTR {
      totals[i].add(convert<double>(value));
    });
  } else {
    // A compiler's vectors would work out the rescue from overflow every time.
    const hn::ScalableTag<double> d;
    constexpr int64_t kLanes = hn::MaxLanes(d);
    const Tile terms = values.corner(row, 0);
    int64_t i = 0;
    for (; terms.column_step == sizeof(T) && i + kLanes <= width; i += kLanes) {
      Totals<Total, hn::ScalableTag<double>> some;
      some.load(totals + i);
      some.add(hn::LoadU(d, reinterpret_cast<const T*>(terms.start) + i));
      if (!some.sound()) break;
      some.store(totals + i);
    }
    for (; i < width; ++i) totals[i].add(*reinterpret_cast<const T*>(terms.at(0, i)));
  }
}

template <class T, class Total>
HWY_NOINLINE void store_row(const Tile& result, int64_t row, int64_t width, const Total* totals) {
  for_each_in_row<T>(result, row, width, [totals](int64_t i, T& element) HWY_ATTR {
    element = convert<T>(totals[i].value());
  });
}

template <class T>
HWY_INLINE T& first_in_row(const Tile& tile, int64_t row) {
  return *reinterpret_cast<T*>(tile.at(row, 0));
}

HWY_INLINE void prefetch_row(const Tile& tile, int64_t row, int64_t width) {
  const int64_t bytes = std::min(width * tile.column_step, kPrefetchedBytes);
  for (int64_t at = 0; at < bytes; at += kCacheLine) __builtin_prefetch(tile.at(row, 0) + at);
}

// The kernels work on copies of their arguments, which no store can alias.
template <class T>
void load(const IndexedRows& shared, Range places) {
  const IndexedRows rows = shared;
  auto* totals = reinterpret_cast<SumFor<T>*>(rows.totals);
  for (int64_t place = places.begin; place < places.end; ++place) {
    const int64_t index = rows.indices[place];
    if (rows.width == 1) {
      totals[index] = SumFor<T>::of(convert<double>(first_in_row<T>(rows.result, index)));
    } else {
      load_row<T>(rows.result, index, rows.width, totals + index * rows.width);
    }
  }
}

template <class Value, class Total>
void add(const IndexedRows& shared, Range places) {
  const IndexedRows rows = shared;
  auto* totals = reinterpret_cast<Total*>(rows.totals);
  if (rows.width > 1) {
    for (int64_t place = places.begin; place < places.end; ++place) {
      __builtin_prefetch(totals +
                         rows.indices[std::min(place + kRowsAhead, places.end - 1)] * rows.width);
      add_row<Value>(rows.values, place, rows.width, totals + rows.indices[place] * rows.width);
    }
    return;
  }
  int64_t place = places.begin;
#pragma GCC unroll 4
  for (; place < places.end - kElementsAhead; ++place) {
    __builtin_prefetch(totals + rows.indices[place + kElementsAhead]);
    totals[rows.indices[place]].add(convert<double>(first_in_row<Value>(rows.values, place)));
  }
  for (; place < places.end; ++place)
    totals[rows.indices[place]].add(convert<double>(first_in_row<Value>(rows.values, place)));
}

template <class T>
void store(const IndexedRows& shared, Range places) {
  const IndexedRows rows = shared;
  const auto* totals = reinterpret_cast<const SumFor<T>*>(rows.totals);
  for (int64_t place = places.begin; place < places.end; ++place) {
    const int64_t index = rows.indices[place];
    if (rows.width == 1) {
      first_in_row<T>(rows.result, index) = convert<T>(totals[index].value());
    } else {
      store_row<T>(rows.result, index, rows.width, totals + index * rows.width);
    }
  }
}

// One addition needs no total, and one loop waits for both rows at once.
template <class T, class Value>
HWY_INLINE void add_row_once(const IndexedRows& rows, int64_t place) {
  const auto sum = [](T element, Value value) HWY_ATTR {
    if constexpr (std::is_same_v<T, Value> && !kIsHalf<T>) {
      return element + value;
    } else {
      return convert<T>(convert<double>(element) + convert<double>(value));
    }
  };
  const int64_t index = rows.indices[place];
  const Tile terms = rows.values.corner(place, 0);
  if (rows.width > 1 && terms.column_step == sizeof(Value)) {
    for_each_in_row<T>(rows.result, index, rows.width, [&](int64_t i, T& element) HWY_ATTR {
      element = sum(element, reinterpret_cast<const Value*>(terms.start)[i]);
    });
    return;
  }
  for (int64_t i = 0; i < rows.width; ++i) {
    T& element = *reinterpret_cast<T*>(rows.result.at(index, i));
    element = sum(element, *reinterpret_cast<const Value*>(terms.at(0, i)));
  }
}

template <class T, class Value>
void add_once(const IndexedRows& shared, Range places) {
  IndexedRows rows = shared;
  if (rows.width > 1) {
    for (int64_t place = places.begin; place < places.end; ++place)
      add_row_once<T, Value>(rows, place);
    return;
  }
  // This tells the compiler.
  rows.width = 1;
#pragma GCC unroll 4
  for (int64_t place = places.begin; place < places.end; ++place)
    add_row_once<T, Value>(rows, place);
}

template <class T, class Value>
void add_groups(const IndexedRows& shared, const int64_t* order, int64_t count, Range part) {
  const IndexedRows rows = shared;
  auto* totals = reinterpret_cast<SumFor<T>*>(rows.totals);
  const auto place_at = [=](int64_t turn)
                            HWY_ATTR { return order != nullptr ? order[turn] : turn; };
  int64_t open = part.begin > 0 ? rows.indices[place_at(part.begin - 1)] : -1;
  if (rows.width == 1) {
    SumFor<T> total = part.begin > 0 ? *totals : SumFor<T>{};
    for (int64_t turn = part.begin; turn < part.end; ++turn) {
      const int64_t ahead = place_at(std::min(turn + kElementsAhead, count - 1));
      __builtin_prefetch(rows.result.at(rows.indices[ahead], 0));
      const int64_t place = place_at(turn);
      T& element = first_in_row<T>(rows.result, rows.indices[place]);
      if (rows.indices[place] != open) total = SumFor<T>::of(convert<double>(element));
      open = rows.indices[place];
      total.add(convert<double>(first_in_row<Value>(rows.values, place)));
      element = convert<T>(total.value());
    }
    *totals = total;
    return;
  }
  for (int64_t turn = part.begin; turn < part.end; ++turn) {
    const int64_t ahead = place_at(std::min(turn + kRowsAhead, count - 1));
    prefetch_row(rows.result, rows.indices[ahead], rows.width);
    prefetch_row(rows.values, ahead, rows.width);
    const int64_t place = place_at(turn);
    const int64_t index = rows.indices[place];
    const bool opens = index != std::exchange(open, index);
    const bool closes = turn + 1 == count || index != rows.indices[place_at(turn + 1)];
    if (opens && closes) {
      add_row_once<T, Value>(rows, place);
      continue;
    }
    if (opens) load_row<T>(rows.result, index, rows.width, totals);
    add_row<Value>(rows.values, place, rows.width, totals);
    if (closes) store_row<T>(rows.result, index, rows.width, totals);
  }
}

template <class T, class Value>
constexpr IndexedSumKernels kKernels{
    load<T>,          add<Value, SumFor<T>>, store<T>, add_once<T, Value>, add_groups<T, Value>,
    sizeof(SumFor<T>)};

template <class T>
IndexedSumKernels kernels_for(DType values) {
  return values == DType::float64 ? kKernels<T, double> : kKernels<T, T>;
}

IndexedSumKernels find_indexed_sums(DType result, DType values) {
  if (result == DType::float16) return kernels_for<Float16>(values);
  if (result == DType::bfloat16) return kernels_for<BFloat16>(values);
  return result == DType::float32 ? kernels_for<float>(values) : kKernels<double, double>;
}

}  // namespace
}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

IndexedSumKernels indexed_sum_kernels(Isa isa, DType result, DType values) {
  return TENSOR_DISPATCH(isa, find_indexed_sums)(result, values);
}

}  // namespace tensor::kernels
#endif
