// A bitonic network for up to a few hundred keys. They form a grid with one vector a row and are
// sorted column after column, so that most exchanges are between whole rows and need no shuffle.
#if defined(TENSOR_KERNELS_SORT_NETWORK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_SORT_NETWORK_INL_H
#undef TENSOR_KERNELS_SORT_NETWORK_INL_H
#else
#define TENSOR_KERNELS_SORT_NETWORK_INL_H
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

#include "kernels/simd-inl.h"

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
  // The rows that stay in registers together.
  static constexpr int64_t kBlock = 8;
  // Beyond this, one more partition costs less than the stages that it saves.
  static constexpr int64_t kMostRows = 64;

  using D = hn::CappedTag<Key, kBlock>;
  using V = hn::Vec<D>;
  using Block = std::array<V, kBlock>;
  static constexpr D d{};
  static constexpr int64_t kLanes = hn::MaxLanes(D());

 public:
  static constexpr int64_t kCapacity = kMostRows * kLanes;

  static void sort(Key* keys, int64_t count) {
    const auto padded =
        std::max<int64_t>(std::bit_ceil(static_cast<uint64_t>(count)), kBlock * kLanes);
    const int64_t rows = padded / kLanes;
    alignas(V) std::array<Key, kCapacity> grid;
    alignas(V) std::array<Key, kCapacity> sorted;
    for (int64_t row = count / kLanes; row < rows; ++row) {
      store(hn::Set(d, std::numeric_limits<Key>::max()), grid.data(), row);
    }
    std::memcpy(grid.data(), keys, count * sizeof(Key));

    sort_each_column(grid.data(), rows);
#if HWY_TARGET != HWY_SCALAR
    merge_columns<2>(grid.data(), rows);
#endif
    transpose(grid.data(), rows, sorted.data());
    std::memcpy(keys, sorted.data(), count * sizeof(Key));
  }

 private:
  static HWY_INLINE V load(const Key* grid, int64_t row) {
    return hn::Load(d, grid + row * kLanes);
  }
  static HWY_INLINE void store(V keys, Key* grid, int64_t row) {
    hn::Store(keys, d, grid + row * kLanes);
  }

  static HWY_INLINE Block load_block(const Key* grid, int64_t row) {
    Block block;
#pragma GCC unroll 8
    for (int64_t i = 0; i < kBlock; ++i) block[i] = load(grid, row + i);
    return block;
  }

  static HWY_INLINE void store_block(const Block& block, Key* grid, int64_t row) {
#pragma GCC unroll 8
    for (int64_t i = 0; i < kBlock; ++i) store(block[i], grid, row + i);
  }

  static HWY_INLINE void exchange_rows(Key* grid, int64_t first, int64_t second) {
    V low = load(grid, first);
    V high = load(grid, second);
    exchange(low, high);
    store(low, grid, first);
    store(high, grid, second);
  }

  // Exchanges each listed row of a block with the one kDistance further on.
  template <int kDistance, int... kRows>
  static HWY_INLINE void stage(Block& block) {
    (exchange(block[kRows], block[kRows + kDistance]), ...);
  }

  // Sorts each run of `run` rows whose columns are bitonic.
  static HWY_INLINE void clean(Key* grid, int64_t rows, int64_t run) {
    for (int64_t distance = run / 2; distance >= kBlock; distance /= 2) {
      for (int64_t first = 0; first < rows; first += 2 * distance) {
#pragma GCC unroll 4
        for (int64_t row = first; row < first + distance; ++row) {
          exchange_rows(grid, row, row + distance);
        }
      }
    }
    for (int64_t row = 0; row < rows; row += kBlock) {
      Block block = load_block(grid, row);
      stage<4, 0, 1, 2, 3>(block);
      stage<2, 0, 1, 4, 5>(block);
      stage<1, 0, 2, 4, 6>(block);
      store_block(block, grid, row);
    }
  }

  static HWY_INLINE void sort_each_column(Key* grid, int64_t rows) {
    // Batcher's 19 exchanges for eight rows.
    for (int64_t row = 0; row < rows; row += kBlock) {
      Block block = load_block(grid, row);
      stage<4, 0, 1, 2, 3>(block);
      stage<2, 0, 1, 4, 5>(block);
      stage<2, 2, 3>(block);
      stage<1, 0, 2, 4, 6>(block);
      stage<3, 1, 3>(block);
      stage<1, 1, 3, 5>(block);
      store_block(block, grid, row);
    }
    for (int64_t run = kBlock; run < rows; run *= 2) {
      for (int64_t first = 0; first < rows; first += 2 * run) {
        for (int64_t i = 0; i < run; ++i) exchange_rows(grid, first + i, first + 2 * run - 1 - i);
      }
      clean(grid, rows, run);
    }
  }

#if HWY_TARGET != HWY_SCALAR
  // Reverses each group of kWidth lanes.
  template <int kWidth>
  static HWY_INLINE V mirror(V keys) {
    if constexpr (kWidth == kLanes) {
      return hn::Reverse(d, keys);
    } else if constexpr (kWidth == 4) {
      return hn::Reverse4(d, keys);
    } else {
      return hn::Reverse2(d, keys);
    }
  }

  // The lower half of each group of kWidth lanes from `lower`, and the rest from `upper`.
  template <int kWidth>
  static HWY_INLINE V halves(V lower, V upper) {
    if constexpr (kWidth == 2) {
      return hn::OddEven(upper, lower);
    } else if constexpr (kWidth == kLanes) {
      return hn::ConcatUpperLower(d, upper, lower);
    } else {
      const hn::RebindToSigned<D> lanes;
      const auto is_upper = hn::TestBit(hn::Iota(lanes, 0), hn::Set(lanes, kWidth / 2));
      return hn::IfThenElse(hn::RebindMask(d, is_upper), upper, lower);
    }
  }

  // Sorts each bitonic group of kWidth lanes.
  template <int kWidth>
  static HWY_INLINE V clean_lanes(V keys) {
    if constexpr (kWidth == 1) {
      return keys;
    } else {
      V partner = mirror<kWidth>(keys);
      if constexpr (kWidth == 4) partner = mirror<2>(partner);
      exchange(keys, partner);
      return clean_lanes<kWidth / 2>(halves<kWidth>(keys, partner));
    }
  }

  // Merges sorted groups of columns into groups of kWidth, and so on until there is one.
  template <int kWidth>
  static HWY_INLINE void merge_columns(Key* grid, int64_t rows) {
    for (int64_t top = 0, bottom = rows - 1; top < bottom; ++top, --bottom) {
      V low = load(grid, top);
      V high = mirror<kWidth>(load(grid, bottom));
      exchange(low, high);
      store(clean_lanes<kWidth / 2>(halves<kWidth>(low, high)), grid, top);
      store(clean_lanes<kWidth / 2>(mirror<kWidth>(halves<kWidth>(high, low))), grid, bottom);
    }
    clean(grid, rows, rows);
    if constexpr (kWidth < kLanes) merge_columns<2 * kWidth>(grid, rows);
  }
#endif

  // Each parting of even from odd keys moves one bit of the column to the top of a key's position.
  static HWY_INLINE void transpose(const Key* grid, int64_t rows, Key* columns) {
    for (int64_t row = 0; row < rows; row += kBlock) {
      Block block = load_block(grid, row);
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 3
      for (int64_t parted = 1; parted < kLanes; parted *= 2) {
        const Block before = block;
#pragma GCC unroll 4
        for (int64_t i = 0; i < kBlock / 2; ++i) {
          block[i] = hn::ConcatEven(d, before[2 * i + 1], before[2 * i]);
          block[kBlock / 2 + i] = hn::ConcatOdd(d, before[2 * i + 1], before[2 * i]);
        }
      }
#endif
#pragma GCC unroll 8
      for (int64_t i = 0; i < kBlock; ++i) {
        hn::Store(block[i], d, columns + i * kLanes / kBlock * rows + row + i * kLanes % kBlock);
      }
    }
  }
};

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
