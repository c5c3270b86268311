#include "kernels/sort/sort.h"

#include <array>
#include <bit>
#include <cstring>

#include "kernels/index/lane_orders.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sort/sort.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"
#include "kernels/sort/network-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// The vectors read for each choice of a side, which is the one branch that cannot be predicted.
constexpr int64_t kVectorsPerRead = 8;

// The gap between the keys that have gone to the front and those that have gone to the back. Keys
// are written at both of its ends, and count at one.
template <class Key>
struct Gap {
  // Wider vectors would need too large a table of orders.
  using S = Simd<Key, hn::CappedTag<Key, 32 / sizeof(Key)>>;

  HWY_INLINE void place(Key key, Key pivot) {
    *front = key;
    back[-1] = key;
    front += key <= pivot ? 1 : 0;
    back -= key <= pivot ? 0 : 1;
  }

  // Needs room for a vector at each end.
  HWY_INLINE void place_all(typename S::Vector keys, typename S::Vector pivots) {
#if HWY_TARGET == HWY_SCALAR
    place(hn::GetLane(keys), hn::GetLane(pivots));
#else
    uint64_t is_larger = 0;
    hn::StoreMaskBits(S::d, hn::Gt(keys, pivots), reinterpret_cast<uint8_t*>(&is_larger));
    const int64_t larger = std::popcount(is_larger);
    const hn::Repartition<int32_t, typename S::D> parts;
    const auto& order = kLaneOrders<S::kLanes, sizeof(Key) / sizeof(int32_t)>[is_larger];
    const auto arranged = hn::BitCast(
        S::d,
        hn::TableLookupLanes(hn::BitCast(parts, keys), hn::SetTableIndices(parts, order.data())));
    S::store(arranged, front);
    S::store(arranged, back - S::kLanes);
    front += S::kLanes - larger;
    back -= larger;
#endif
  }

  Key* front;
  Key* back;
};

// Keys from both ends are held aside to open the gap. Reading on at the end that has less room
// keeps it open.
template <class Key>
int64_t partition(Key* keys, int64_t count, Key pivot) {
  using S = typename Gap<Key>::S;
  constexpr int64_t kLanes = S::kLanes;
  constexpr int64_t kRead = kVectorsPerRead * kLanes;
  static_assert(3 * kRead <= Network<Key>::kCapacity);

  std::array<Key, 3 * kRead> held;
  const int64_t held_count = 2 * kRead + count % kRead;
  std::memcpy(held.data(), keys + count - kRead, kRead * sizeof(Key));
  std::memcpy(held.data() + kRead, keys, 2 * kRead * sizeof(Key));

  const auto pivots = S::broadcast(pivot);
  Gap<Key> gap{keys, keys + count};
  const Key* unread = keys + held_count - kRead;
  const Key* unread_end = keys + count - kRead;
  while (unread < unread_end) {
    const bool from_front = unread - gap.front < gap.back - unread_end;
    const Key* next = from_front ? unread : unread_end - kRead;
    unread += from_front ? kRead : 0;
    unread_end -= from_front ? 0 : kRead;
    std::array<typename S::Vector, kVectorsPerRead> read;
#pragma GCC unroll 8
    for (int64_t i = 0; i < kVectorsPerRead; ++i) read[i] = S::load(next + i * kLanes);
#pragma GCC unroll 8
    for (int64_t i = 0; i < kVectorsPerRead; ++i) gap.place_all(read[i], pivots);
  }
  int64_t i = 0;
  for (; i + 2 * kLanes <= held_count; i += kLanes) gap.place_all(S::load(&held[i]), pivots);
  for (; i < held_count; ++i) gap.place(held[i], pivot);
  return gap.front - keys;
}

template <class Key>
HWY_INLINE void exchange_runs(Key* first, Key* second, int64_t count) {
  using S = Simd<Key>;
#pragma GCC unroll 2
  for (int64_t i = 0; i < count; i += S::kLanes) {
    auto low = S::load(first + i);
    auto high = S::load(second + i);
    exchange(low, high);
    S::store(low, first + i);
    S::store(high, second + i);
  }
}

// Batcher's merge exchange, which suits any number of rows. In each pass, runs of `run` rows take
// turns to be exchanged with those `distance` further on.
template <class Key>
void sort_columns(Key* keys, int64_t rows, int64_t columns) {
  const auto half = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(rows)) / 2);
  for (int64_t run = half; run > 0; run /= 2) {
    for (int64_t reach = 2 * half; reach > run; reach /= 2) {
      const bool is_first = reach == 2 * half;
      const int64_t distance = is_first ? run : reach - run;
      for (int64_t row = is_first ? 0 : run; row + distance < rows; row += 2 * run) {
        exchange_runs(keys + row * columns, keys + (row + distance) * columns,
                      std::min(run, rows - distance - row) * columns);
      }
    }
  }
}

}  // namespace

template <class Key>
SortKernels<Key> find_sort_kernels() {
  return {Network<Key>::kCapacity, Network<Key>::sort, partition<Key>, sort_columns<Key>};
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

template <class Key>
SortKernels<Key> sort_kernels(Isa isa) {
  return TENSOR_DISPATCH(isa, find_sort_kernels<Key>)();
}

template SortKernels<int32_t> sort_kernels(Isa);
template SortKernels<int64_t> sort_kernels(Isa);

}  // namespace tensor::kernels
#endif
