// Sorts up to a few hundred keys in registers.
#if defined(TENSOR_KERNELS_SORT_NETWORK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_SORT_NETWORK_INL_H
#undef TENSOR_KERNELS_SORT_NETWORK_INL_H
#else
#define TENSOR_KERNELS_SORT_NETWORK_INL_H
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <utility>

#include "kernels/simd-inl.h"
#include "kernels/sort/networks.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

template <class V>
HWY_INLINE void exchange(V& low, V& high) {
  const V smaller = hn::Min(low, high);
  high = hn::Max(low, high);
  low = smaller;
}

template <class Key>
class Network {
  static constexpr hn::ScalableTag<Key> d{};
  using V = hn::Vec<hn::ScalableTag<Key>>;
  static constexpr size_t kLanes = hn::MaxLanes(d);
  static constexpr Key kPadding = std::numeric_limits<Key>::max();

  // With fewer registers, the largest grid spends more on spills than it saves.
  static constexpr size_t kMostRows = HWY_TARGET == HWY_AVX3 ? kMostNetworkRows : 24;

 public:
  static constexpr int64_t kCapacity = kMostRows * kLanes;

  static void sort(Key* keys, int64_t signed_count) {
    const auto count = static_cast<size_t>(signed_count);
    if constexpr (kMostRows > 24) {
      if (count > 24 * kLanes) return sort_grid<24, 32>(keys, count);
    }
    if (count > 16 * kLanes) return sort_grid<16, 24>(keys, count);
    if (count > 12 * kLanes) return sort_grid<12, 16>(keys, count);
    if (count > 8 * kLanes) return sort_grid<8, 12>(keys, count);
    if (count > 4 * kLanes) return sort_grid<4, 8>(keys, count);
    if (count > 2 * kLanes) return sort_grid<2, 4>(keys, count);
    if (count >= kLanes) return sort_grid<1, 2>(keys, count);
    std::array<Key, kLanes> padded;
    padded.fill(kPadding);
    std::copy_n(keys, count, padded.data());
    sort_grid<1, 2>(padded.data(), kLanes);
    std::copy_n(padded.data(), count, keys);
  }

 private:
  template <size_t kRows>
  using Grid = std::array<V, kRows>;

  template <size_t kRows>
  static constexpr RowExchanges kSorting = RowExchanges::sorting(kRows);
  template <size_t kRows>
  static constexpr RowExchanges kCleaning = RowExchanges::cleaning(kRows);

  // At least kFull rows are full. Later ones are moved back to end with the keys, and padded where
  // they then overlap.
  template <size_t kFull, size_t kRows>
  static HWY_NOINLINE void sort_grid(Key* keys, size_t count) {
    const auto start_of = [count](size_t row) { return std::min(row * kLanes, count - kLanes); };
    Grid<kRows> grid;
#pragma GCC unroll 32
    for (size_t row = 0; row < kFull; ++row) grid[row] = hn::LoadU(d, keys + row * kLanes);
#pragma GCC unroll 8
    for (size_t row = kFull; row < kRows; ++row) {
      const V overlap = hn::Set(d, static_cast<Key>(row * kLanes - start_of(row)));
      grid[row] = hn::IfThenElse(hn::Iota(d, 0) < overlap, hn::Set(d, kPadding),
                                 hn::LoadU(d, keys + start_of(row)));
    }

    exchange_rows<kSorting<kRows>>(grid, std::make_index_sequence<kSorting<kRows>.size()>());
#if HWY_TARGET != HWY_SCALAR
    merge_columns<2>(grid);
    transpose(grid);
#endif

    constexpr size_t kTailStart = (kFull - 1) * kLanes;
    alignas(V) std::array<Key, kRows * kLanes - kTailStart> tail;
#pragma GCC unroll 32
    for (size_t row = 0; row < kRows; ++row) {
      if (row < kFull) hn::StoreU(grid[row], d, keys + row * kLanes);
      if (row + 1 >= kFull) hn::Store(grid[row], d, &tail[row * kLanes - kTailStart]);
    }
#pragma GCC unroll 8
    for (size_t row = kFull; row < kRows; ++row) {
      hn::StoreU(hn::LoadU(d, &tail[start_of(row) - kTailStart]), d, keys + start_of(row));
    }
  }

  template <const RowExchanges& kPairs, size_t kRows, size_t... kIndex>
  static HWY_INLINE void exchange_rows(Grid<kRows>& grid, std::index_sequence<kIndex...> /*all*/) {
    (exchange(std::get<kPairs[kIndex].low>(grid), std::get<kPairs[kIndex].high>(grid)), ...);
  }

#if HWY_TARGET != HWY_SCALAR
  // Highway 1.0 has no shuffle of two vectors.
  template <size_t kWidth, size_t kDistance, size_t... kLane>
  static HWY_INLINE void cross(V& top, V& bottom, std::index_sequence<kLane...> lanes) {
    using Raw [[gnu::vector_size(sizeof(V))]] = Key;
    constexpr auto kFrom = crossing_shuffle<kLanes>(kWidth, kDistance);
    const auto a = reinterpret_cast<Raw>(top.raw);
    const auto b = reinterpret_cast<Raw>(bottom.raw);
    top.raw = reinterpret_cast<decltype(top.raw)>(__builtin_shufflevector(a, b, kFrom[kLane]...));
    bottom.raw = reinterpret_cast<decltype(top.raw)>(
        __builtin_shufflevector(a, b, kFrom[kLanes + kLane]...));
    if constexpr (kDistance > 0) {
      exchange(top, bottom);
      cross<kWidth, kDistance / 2>(top, bottom, lanes);
    }
  }

  // Merges sorted groups of columns into groups of kWidth, and so on until there is one.
  template <size_t kWidth, size_t kRows>
  static HWY_INLINE void merge_columns(Grid<kRows>& grid) {
#pragma GCC unroll 16
    for (size_t row = 0; row < kRows / 2; ++row) {
      cross<kWidth, kWidth / 2>(grid[row], grid[kRows - 1 - row],
                                std::make_index_sequence<kLanes>());
    }
    exchange_rows<kCleaning<kRows>>(grid, std::make_index_sequence<kCleaning<kRows>.size()>());
    if constexpr (kWidth < kLanes) merge_columns<2 * kWidth>(grid);
  }

  // Each parting of even from odd keys moves one bit of the column to the top of a key's position.
  template <size_t kRows>
  static HWY_INLINE void transpose(Grid<kRows>& grid) {
#pragma GCC unroll 4
    for (size_t parted = 1; parted < kLanes; parted *= 2) {
      Grid<kRows> before;
#pragma GCC unroll 32
      for (size_t i = 0; i < kRows; ++i) before[i] = grid[i];
#pragma GCC unroll 16
      for (size_t i = 0; i < kRows / 2; ++i) {
        grid[i] = hn::ConcatEven(d, before[2 * i + 1], before[2 * i]);
        grid[kRows / 2 + i] = hn::ConcatOdd(d, before[2 * i + 1], before[2 * i]);
      }
    }
  }
#endif
};

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
