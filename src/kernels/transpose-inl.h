// Vector paths for a tile whose source runs down its columns and whose target runs along its rows.
#if defined(TENSOR_KERNELS_TRANSPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_TRANSPOSE_INL_H
#undef TENSOR_KERNELS_TRANSPOSE_INL_H
#else
#define TENSOR_KERNELS_TRANSPOSE_INL_H
#endif

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/copy.h"
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

inline constexpr int64_t kMostInterleaved = 4;

// The top left part of a tile that a vector path covered.
struct Extent {
  int64_t rows;
  int64_t columns;
};

template <class T>
Extent transpose(Tile from, Tile to, int64_t rows, int64_t columns);

#if HWY_TARGET != HWY_SCALAR

// Host memory may have any alignment, so elements move as bytes.
template <class D>
HWY_INLINE hn::Vec<D> load_bytes(D d, const std::byte* from) {
  return hn::BitCast(
      d, hn::LoadU(hn::Repartition<uint8_t, D>(), reinterpret_cast<const uint8_t*>(from)));
}

template <class D>
HWY_INLINE void store_bytes(hn::Vec<D> values, D /*d*/, std::byte* to) {
  const hn::Repartition<uint8_t, D> bytes;
  hn::StoreU(hn::BitCast(bytes, values), bytes, reinterpret_cast<uint8_t*>(to));
}

// Splits packed groups of kRows elements into rows.
template <class T, int kRows>
Extent deinterleave(Tile from, Tile to, int64_t columns) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  int64_t column = 0;
  for (; column + kLanes <= columns; column += kLanes) {
    const auto* packed = reinterpret_cast<const T*>(from.at(0, column));
    std::array<hn::Vec<decltype(d)>, kRows> v;
    if constexpr (kRows == 2) hn::LoadInterleaved2(d, packed, v[0], v[1]);
    if constexpr (kRows == 3) hn::LoadInterleaved3(d, packed, v[0], v[1], v[2]);
    if constexpr (kRows == 4) hn::LoadInterleaved4(d, packed, v[0], v[1], v[2], v[3]);
    for (int row = 0; row < kRows; ++row) store_bytes(v[row], d, to.at(row, column));
  }
  return {kRows, column};
}

// Packs kColumns columns into groups.
template <class T, int kColumns>
Extent interleave(Tile from, Tile to, int64_t rows) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  int64_t row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    auto* packed = reinterpret_cast<T*>(to.at(row, 0));
    std::array<hn::Vec<decltype(d)>, kColumns> v;
    for (int column = 0; column < kColumns; ++column)
      v[column] = load_bytes(d, from.at(row, column));
    if constexpr (kColumns == 2) hn::StoreInterleaved2(v[0], v[1], d, packed);
    if constexpr (kColumns == 3) hn::StoreInterleaved3(v[0], v[1], v[2], d, packed);
    if constexpr (kColumns == 4) hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, packed);
  }
  return {row, kColumns};
}

// Squares are 128 bits a side, one in each half of a vector, because shuffles that stay within a
// half are the cheap ones.
template <class T>
inline constexpr size_t kSquareSide = 16 / sizeof(T);
template <class T>
using SquaresTag = hn::CappedTag<T, 2 * kSquareSide<T>>;

// The rows of the squares at the corner of a tile with contiguous columns.
template <class D>
HWY_INLINE auto load_turned(D d, Tile from) {
  using T = hn::TFromD<D>;
  constexpr size_t kSide = kSquareSide<T>;
  const hn::FixedTag<T, kSide> half;
  std::array<hn::Vec<D>, kSide> lines;
  for (size_t i = 0; i < kSide; ++i) {
    if constexpr (hn::MaxLanes(D()) == kSide) {
      lines[i] = load_bytes(half, from.at(0, i));
    } else {
      lines[i] =
          hn::Combine(d, load_bytes(half, from.at(0, i + kSide)), load_bytes(half, from.at(0, i)));
    }
  }
  for (size_t round = 1; round < kSide; round *= 2) {
    std::array<hn::Vec<D>, kSide> zipped;
    for (size_t i = 0; i < kSide / 2; ++i) {
      zipped[2 * i] = hn::InterleaveLower(d, lines[i], lines[i + kSide / 2]);
      zipped[2 * i + 1] = hn::InterleaveUpper(d, lines[i], lines[i + kSide / 2]);
    }
    for (size_t i = 0; i < kSide; ++i) lines[i] = zipped[i];
  }
  return lines;
}

template <class D>
HWY_INLINE void transpose_squares(D d, Tile from, Tile to) {
  const auto lines = load_turned(d, from);
  for (size_t i = 0; i < lines.size(); ++i) store_bytes(lines[i], d, to.at(i, 0));
}

template <class T>
Extent transpose_in_squares(Tile from, Tile to, int64_t rows, int64_t columns) {
  const SquaresTag<T> d;
  constexpr int64_t kHeight = kSquareSide<T>;
  constexpr int64_t kWidth = hn::MaxLanes(d);
  if (rows < kHeight || columns < kWidth) return {0, 0};
  // The last square in each direction overlaps the one before it.
  for (int64_t left = 0; left < columns; left += kWidth) {
    const int64_t column = std::min(left, columns - kWidth);
    for (int64_t top = 0; top < rows; top += kHeight) {
      const int64_t row = std::min(top, rows - kHeight);
      transpose_squares(d, from.corner(row, column), to.corner(row, column));
    }
  }
  return {rows, columns};
}

template <class T>
Extent transpose(Tile from, Tile to, int64_t rows, int64_t columns) {
  constexpr int64_t kSize = sizeof(T);
  if (from.column_step == rows * kSize) {
    if (rows == 2) return deinterleave<T, 2>(from, to, columns);
    if (rows == 3) return deinterleave<T, 3>(from, to, columns);
    if (rows == 4) return deinterleave<T, 4>(from, to, columns);
  }
  if (to.row_step == columns * kSize) {
    if (columns == 2) return interleave<T, 2>(from, to, rows);
    if (columns == 3) return interleave<T, 3>(from, to, rows);
    if (columns == 4) return interleave<T, 4>(from, to, rows);
  }
  return transpose_in_squares<T>(from, to, rows, columns);
}

#endif

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
