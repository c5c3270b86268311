#include "kernels/index/lookup.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "base/arithmetic.h"
#include "base/machine.h"
#include "kernels/map.h"
#include "kernels/sparse/indexed.h"

namespace tensor::kernels {
namespace {

// Slices are prefetched this many ahead, and only as far as the hardware needs to follow on.
constexpr int64_t kSlicesAhead = 8;
constexpr int64_t kPrefetchedBytes = 256;

// Single elements are prefetched further ahead, from tables that outgrow the second-level cache.
constexpr int64_t kElementsAhead = 64;

// Slices of up to two such pieces are copied without a call to memcpy.
constexpr int64_t kWidestPiece = 32;

// From this length on, a vector kernel adds a slice faster than a loop over its elements.
constexpr int64_t kLongSlice = 8;

// Elements are added this many at a time, from buffers on the stack.
constexpr int64_t kBatch = 256;

int64_t index_at(const Tile& indices, int64_t row, int64_t column) {
  return *reinterpret_cast<const int64_t*>(indices.at(row, column));
}

// Whether each row is one index's contiguous run of elements.
bool has_slices(const Lookup& lookup, int64_t size) {
  return lookup.indices.column_step == 0 && lookup.plain.column_step == size &&
         lookup.indexed.column_step == size;
}

// Calls body(plain, indexed) on each row. `lookup` is a copy, which the body cannot alias.
template <class Body>
void for_each_slice(const Lookup lookup, int64_t bytes, const Body& body) {
  const auto slice = [&](int64_t row) {
    return lookup.indexed.at(row, 0) + index_at(lookup.indices, row, 0) * lookup.index_step;
  };
  const int64_t prefetched = bytes > 2 * kWidestPiece ? std::min(bytes, kPrefetchedBytes) : 0;
  for (int64_t row = 0; row < lookup.rows; ++row) {
    for (int64_t at = 0; at < prefetched; at += kCacheLine) {
      __builtin_prefetch(slice(std::min(row + kSlicesAhead, lookup.rows - 1)) + at);
    }
    body(lookup.plain.at(row, 0), slice(row));
  }
}

template <Move kMove>
void copy_bytes(std::byte* plain, std::byte* indexed, int64_t bytes) {
  std::memcpy(kMove == Move::gather ? plain : indexed, kMove == Move::gather ? indexed : plain,
              bytes);
}

// Copies slices of kPiece to 2 * kPiece bytes as two pieces, which may overlap.
template <Move kMove, int64_t kPiece>
void copy_short_slices(const Lookup& lookup, int64_t bytes) {
  if constexpr (kPiece > 1) {
    if (bytes <= kPiece) return copy_short_slices<kMove, kPiece / 2>(lookup, bytes);
  }
  for_each_slice(lookup, kPiece, [second = bytes - kPiece](std::byte* plain, std::byte* indexed) {
    copy_bytes<kMove>(plain, indexed, kPiece);
    copy_bytes<kMove>(plain + second, indexed + second, kPiece);
  });
}

template <Move kMove, int64_t kSize>
void copy_elements(const Lookup lookup) {
  const bool is_simple =
      lookup.indexed.column_step == 0 && lookup.indices.column_step == sizeof(int64_t);
  for (int64_t row = 0; row < lookup.rows; ++row) {
    if (is_simple) {
      std::byte* plain = lookup.plain.at(row, 0);
      std::byte* indexed = lookup.indexed.at(row, 0);
      const auto* indices = reinterpret_cast<const int64_t*>(lookup.indices.at(row, 0));
#pragma GCC unroll 4
      for (int64_t i = 0; i < lookup.columns; ++i) {
        copy_bytes<kMove>(plain + i * lookup.plain.column_step,
                          indexed + indices[i] * lookup.index_step, kSize);
      }
    } else {
      for (int64_t i = 0; i < lookup.columns; ++i) {
        const int64_t offset = index_at(lookup.indices, row, i) * lookup.index_step;
        copy_bytes<kMove>(lookup.plain.at(row, i), lookup.indexed.at(row, i) + offset, kSize);
      }
    }
  }
}

template <Move kMove>
void copy(const Lookup& lookup, int64_t size) {
  if (has_slices(lookup, size)) {
    const int64_t bytes = lookup.columns * size;
    if (bytes <= 2 * kWidestPiece) return copy_short_slices<kMove, kWidestPiece>(lookup, bytes);
    return for_each_slice(lookup, bytes, [bytes](std::byte* plain, std::byte* indexed) {
      copy_bytes<kMove>(plain, indexed, bytes);
    });
  }
  if (size == 1) return copy_elements<kMove, 1>(lookup);
  if (size == 2) return copy_elements<kMove, 2>(lookup);
  if (size == 4) return copy_elements<kMove, 4>(lookup);
  if (size == 8) return copy_elements<kMove, 8>(lookup);
  copy_elements<kMove, kLargestElement>(lookup);
}

template <int64_t kSize, class Index>
bool try_gather_sized(const GatherTable table, const Index* indices, int64_t count,
                      std::byte* packed) {
  const auto fetch = [&](int64_t i) {
    int64_t index = indices[i];
    if (static_cast<uint64_t>(index) >= static_cast<uint64_t>(table.length)) [[unlikely]] {
      if (index >= 0 || index < -table.length) return false;
      index += table.length;
    }
    std::memcpy(packed + i * kSize, table.start + index * table.step, kSize);
    return true;
  };
  int64_t i = 0;
  if (table.length * std::abs(table.step) > kL2Bytes) {
#pragma GCC unroll 4
    for (; i + kElementsAhead < count; ++i) {
      const uint64_t ahead = std::min<uint64_t>(indices[i + kElementsAhead], table.length - 1);
      __builtin_prefetch(table.start + static_cast<int64_t>(ahead) * table.step);
      if (!fetch(i)) return false;
    }
  }
#pragma GCC unroll 4
  for (; i < count; ++i) {
    if (!fetch(i)) return false;
  }
  return true;
}

// Adds up to kBatch elements: whole rows, or part of one.
void add_batch(CopyKernel pack, DType dtype, const Lookup& batch) {
  const int64_t size = size_of(dtype);
  alignas(double) std::array<std::byte, kBatch * kLargestElement> packed;
  pack(batch.plain, {packed.data(), batch.columns * size, size}, batch.rows, batch.columns);

  const int64_t row_stride = batch.indexed.row_step / size;
  const int64_t column_stride = batch.indexed.column_step / size;
  const int64_t index_stride = batch.index_step / size;
  const Tile indices = batch.indices;
  std::array<int64_t, kBatch> offsets;
  int64_t count = 0;
  for (int64_t row = 0; row < batch.rows; ++row) {
    for (int64_t i = 0; i < batch.columns; ++i) {
      offsets[count++] =
          row * row_stride + i * column_stride + index_at(indices, row, i) * index_stride;
    }
  }
  scatter_add<int64_t>(dtype, packed.data(), {batch.indexed.start, offsets.data(), count, count});
}

void add(Isa isa, DType dtype, const Lookup& lookup) {
  const int64_t size = size_of(dtype);
  if (has_slices(lookup, size) && lookup.columns >= kLongSlice) {
    const MapKernel sum = binary_kernels(isa, TSR_ADD, dtype)[0];
    return for_each_slice(lookup, lookup.columns * size, [&](std::byte* plain, std::byte* indexed) {
      sum(std::array<const std::byte*, 2>{indexed, plain}.data(), indexed, lookup.columns);
    });
  }
  if (lookup.index_step == size && lookup.indexed.column_step == 0 &&
      lookup.plain.column_step == size && lookup.indices.column_step == sizeof(int64_t)) {
    // The indices are offsets as they stand.
    for (int64_t row = 0; row < lookup.rows; ++row) {
      const auto* offsets = reinterpret_cast<const int64_t*>(lookup.indices.at(row, 0));
      scatter_add<int64_t>(dtype, lookup.plain.at(row, 0),
                           {lookup.indexed.at(row, 0), offsets, lookup.columns, lookup.columns});
    }
    return;
  }
  const CopyKernel pack = copy_kernel(isa, size);
  const int64_t rows = std::max<int64_t>(kBatch / lookup.columns, 1);
  for (int64_t row = 0; row < lookup.rows; row += rows) {
    for (int64_t column = 0; column < lookup.columns; column += kBatch) {
      add_batch(pack, dtype,
                {lookup.plain.corner(row, column), lookup.indexed.corner(row, column),
                 lookup.indices.corner(row, column), lookup.index_step,
                 std::min(rows, lookup.rows - row), std::min(kBatch, lookup.columns - column)});
    }
  }
}

}  // namespace

void look_up(Isa isa, Move move, DType dtype, const Lookup& lookup) {
  if (move == Move::gather) return copy<Move::gather>(lookup, size_of(dtype));
  if (move == Move::scatter) return copy<Move::scatter>(lookup, size_of(dtype));
  add(isa, dtype, lookup);
}

template <class Index>
bool try_gather(const GatherTable& table, const Index* indices, int64_t count, std::byte* packed) {
  if (table.element_size == 1) return try_gather_sized<1>(table, indices, count, packed);
  if (table.element_size == 2) return try_gather_sized<2>(table, indices, count, packed);
  if (table.element_size == 4) return try_gather_sized<4>(table, indices, count, packed);
  if (table.element_size == 8) return try_gather_sized<8>(table, indices, count, packed);
  return try_gather_sized<kLargestElement>(table, indices, count, packed);
}

template bool try_gather(const GatherTable&, const int32_t*, int64_t, std::byte*);
template bool try_gather(const GatherTable&, const int64_t*, int64_t, std::byte*);

void divide_positions(int64_t* positions, int64_t count, int64_t limit, int64_t length,
                      int64_t* quotients) {
  __extension__ using Wide = unsigned __int128;
  // Multiplying by 2^64 / length, rounded up, is exact while position * length is below 2^64.
  const bool multiplies = length > 1 && static_cast<Wide>(limit) * length <= UINT64_MAX;
  const uint64_t reciprocal = UINT64_MAX / length + 1;
  for (int64_t i = 0; i < count; ++i) {
    const auto position = static_cast<uint64_t>(positions[i]);
    const auto quotient = static_cast<int64_t>(
        multiplies ? static_cast<uint64_t>(Wide{position} * reciprocal >> 64) : position / length);
    positions[i] -= quotient * length;
    quotients[i] = quotient;
  }
}

}  // namespace tensor::kernels
