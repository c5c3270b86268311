#include "kernels/sort/sort.h"

#include <array>
#include <bit>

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
  using S = Simd<Key>;
  using Vector = typename S::Vector;

  // Places the first `count` keys. It needs room for a vector at each end, or for just one in all.
  HWY_INLINE void place(Vector keys, Vector pivots, int64_t count = S::kLanes) {
#if HWY_TARGET == HWY_SCALAR
    const int64_t larger = hn::GetLane(keys) > hn::GetLane(pivots) ? count : 0;
    const Vector arranged = keys;
#else
    uint64_t is_larger = 0;
    hn::StoreMaskBits(S::d, hn::Gt(keys, pivots), reinterpret_cast<uint8_t*>(&is_larger));
    is_larger &= (uint64_t{1} << count) - 1;
    const int64_t larger = std::popcount(is_larger);
    const Vector arranged = arrange(keys, is_larger);
#endif
    S::store(arranged, front);
    S::store(arranged, back - S::kLanes);
    front += count - larger;
    back -= larger;
  }

#if HWY_TARGET != HWY_SCALAR
  // Moves the larger keys to the end, and keeps the others in order.
  static HWY_INLINE Vector arrange(Vector keys, uint64_t is_larger) {
#if HWY_TARGET == HWY_AVX3
    if constexpr (sizeof(Key) == sizeof(int32_t)) {
      // Sixteen lanes would need too large a table. Highway's Compress cannot fill the other lanes.
      const auto mask = static_cast<__mmask16>(is_larger);
      const Vector larger{_mm512_mask_compress_epi32(keys.raw, mask, keys.raw)};
      return {
          _mm512_mask_compress_epi32(hn::Reverse(S::d, larger).raw, _knot_mask16(mask), keys.raw)};
    } else {
      const auto order = hn::Load(hn::Rebind<int32_t, typename S::D>(),
                                  kLaneOrders<S::kLanes, 1>[is_larger].data());
      return hn::TableLookupLanes(keys, hn::IndicesFromVec(S::d, hn::PromoteTo(S::d, order)));
    }
#else
    const hn::Repartition<int32_t, typename S::D> parts;
    const auto& order = kLaneOrders<S::kLanes, sizeof(Key) / sizeof(int32_t)>[is_larger];
    return hn::BitCast(S::d, hn::TableLookupLanes(hn::BitCast(parts, keys),
                                                  hn::SetTableIndices(parts, order.data())));
#endif
  }
#endif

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
  static_assert(2 * kRead <= Network<Key>::kCapacity);

  alignas(typename S::Vector) std::array<Key, 3 * kRead> held;
  const int64_t held_count = 2 * kRead + count % kRead;
#pragma GCC unroll 8
  for (int64_t i = 0; i < kRead; i += kLanes) {
    S::store(S::load(keys + count - kRead + i), &held[i]);
    S::store(S::load(keys + i), &held[kRead + i]);
    S::store(S::load(keys + kRead + i), &held[2 * kRead + i]);
  }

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
    for (int64_t i = 0; i < kVectorsPerRead; ++i) gap.place(read[i], pivots);
  }
  const int64_t whole = held_count - count % kLanes;
  gap.place(S::load(&held[whole]), pivots, held_count - whole);
  for (int64_t i = 0; i < whole; i += kLanes) gap.place(S::load(&held[i]), pivots);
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
