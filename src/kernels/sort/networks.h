#pragma once

// Sorting networks, worked out at compile time for keys in a grid with one vector a row. The grid
// is sorted column after column, so that most exchanges are between whole rows and need no shuffle.

#include <array>
#include <bit>
#include <cstddef>

namespace tensor::kernels {

inline constexpr size_t kMostNetworkRows = 32;

// Pairs of rows to exchange. They are listed depth first, which keeps few rows in use at a time.
class RowExchanges {
 public:
  struct Pair {
    size_t low;
    size_t high;
  };

  // Batcher's odd-even merge sort, less the exchanges with rows that are not there.
  static constexpr RowExchanges sorting(size_t rows) {
    RowExchanges list(rows);
    list.sort(0, std::bit_ceil(rows));
    return list;
  }

  // Sorts bitonic columns, whose length is a power of two or three times one.
  static constexpr RowExchanges cleaning(size_t rows) {
    RowExchanges list(rows);
    list.clean(0, rows);
    return list;
  }

  constexpr size_t size() const { return size_; }
  constexpr Pair operator[](size_t i) const { return pairs_[i]; }

 private:
  explicit constexpr RowExchanges(size_t rows) : rows_(rows) {}

  constexpr void add(size_t low, size_t high) {
    if (high < rows_) pairs_[size_++] = {low, high};
  }

  // NOLINTBEGIN(misc-no-recursion): only the compiler runs these
  constexpr void sort(size_t first, size_t count) {
    if (count == 1) return;
    sort(first, count / 2);
    sort(first + count / 2, count / 2);
    merge(first, count, 1);
  }

  constexpr void merge(size_t first, size_t count, size_t step) {
    if (count == 2) return add(first, first + step);
    merge(first, count / 2, 2 * step);
    merge(first + step, count / 2, 2 * step);
    for (size_t i = 1; i + 1 < count; i += 2) add(first + i * step, first + (i + 1) * step);
  }

  constexpr void clean(size_t first, size_t count) {
    if (count == 3) {
      add(first, first + 2);
      add(first, first + 1);
      add(first + 1, first + 2);
    } else if (count > 1) {
      for (size_t row = first; row < first + count / 2; ++row) add(row, row + count / 2);
      clean(first, count / 2);
      clean(first + count / 2, count / 2);
    }
  }
  // NOLINTEND(misc-no-recursion)

  size_t rows_;
  size_t size_ = 0;
  std::array<Pair, 6 * kMostNetworkRows> pairs_{};
};

// A bitonic merge of groups of `width` columns starts with steps that cross columns. They involve
// only a row and its mirror image, whose keys are numbered here from 0 to 2 * kLanes. Each step
// shuffles the two vectors so that partners share a lane, and leaves the smaller in the first.
// The step of distance width / 2 is the first, and that of distance 0 puts the keys back in place.
template <size_t kLanes>
constexpr std::array<size_t, 2 * kLanes> crossing_shuffle(size_t width, size_t wanted_distance) {
  std::array<size_t, 2 * kLanes> key_at{};
  std::array<size_t, 2 * kLanes> sources{};
  for (size_t i = 0; i < 2 * kLanes; ++i) key_at[i] = i;
  for (size_t distance = width / 2; distance > 0; distance /= 2) {
    const auto before = key_at;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const bool is_first = distance == width / 2;
      const size_t a = is_first || (lane & distance) == 0 ? lane : kLanes + lane - distance;
      const size_t b = is_first ? kLanes + (lane ^ (width - 1)) : a + distance;
      const bool a_is_lower = (before[a] & distance) == 0;
      sources[lane] = a;
      sources[kLanes + lane] = b;
      key_at[lane] = before[a_is_lower ? a : b];
      key_at[kLanes + lane] = before[a_is_lower ? b : a];
    }
    if (distance == wanted_distance) return sources;
  }
  for (size_t i = 0; i < 2 * kLanes; ++i) sources[key_at[i]] = i;
  return sources;
}

}  // namespace tensor::kernels
