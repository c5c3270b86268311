#pragma once

// Kernels take contiguous runs of one dtype. The mover brings any strides and dtypes to that form
// and back, a rectangle at a time, so that no operand is ever converted whole.

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"
#include "kernels/map.h"

namespace tensor {

using kernels::Tile;

struct TileSize {
  int64_t rows;
  int64_t columns;

  bool operator==(const TileSize&) const = default;
};

inline Tile packed_tile(std::byte* start, int64_t columns, int64_t element_size) {
  return {start, columns * element_size, element_size};
}

// Whether the rectangle is one contiguous run, row after row.
inline bool is_packed(const Tile& tile, TileSize size, int64_t element_size) {
  return (size.columns == 1 || tile.column_step == element_size) &&
         (size.rows == 1 || tile.row_step == size.columns * element_size);
}

// The leading dimension for packed rows of this many bytes: an odd number of cache lines, so that
// they spread over all the cache's sets.
inline int64_t spread_over_sets(int64_t bytes) {
  return (ceil_divide(bytes, kCacheLine) | 1) * static_cast<int64_t>(kCacheLine);
}

// Scratch as rows of whole vectors. Lanes past `columns` are zeros: stale values could be
// denormal, and so slow.
inline Tile blank_strip(std::byte* scratch, int64_t rows, int64_t columns, int64_t lanes,
                        int64_t size) {
  const int64_t padded = round_up(columns, lanes);
  if (padded != columns) std::memset(scratch, 0, rows * padded * size);
  return {scratch, padded * size, size};
}

// Copies rectangles within one dtype.
struct Copier {
  Copier() = default;
  Copier(Isa isa, int64_t element_size)
      : kernel(kernels::copy_kernel(isa, element_size)), size(element_size) {}

  void operator()(const Tile& from, const Tile& to, int64_t rows, int64_t columns) const {
    const bool goes_forward =
        (from.row_step | from.column_step | to.row_step | to.column_step) >= 0;
    if (goes_forward && columns > 1 && size < kLargestElement)
      return kernel(from, to, rows, columns);
    copy_reordered(from, to, rows, columns);
  }

  kernels::CopyKernel kernel;
  int64_t size;

 private:
  void copy_reordered(Tile from, Tile to, int64_t rows, int64_t columns) const;
};

// A worker's memory for one operand. Each half holds a rectangle of any dtype involved.
struct Buffers {
  std::byte* packed;
  std::byte* spare;
};

// Copies, casts and conjugates rectangles, in as few passes as their strides allow.
class Mover {
 public:
  Mover() = default;

  // A mover that conjugates needs a destination with contiguous rows.
  Mover(Isa isa, DType from, DType to, bool conjugates = false);

  void operator()(const Tile& from, const Tile& to, int64_t rows, int64_t columns) const {
    if (only_copies()) return read_(from, to, rows, columns);
    convert(from, to, {rows, columns});
  }

  // The first row of each tile. Short ones are common enough for the call's cost to matter.
  void row(const Tile& from, const Tile& to, int64_t columns) const {
    if (!only_copies() || to.column_step != read_.size) return (*this)(from, to, 1, columns);
    if (from.column_step != read_.size) return read_.kernel(from, to, 1, columns);
    std::memcpy(to.start, from.start, columns * read_.size);
  }

  // One triangle of a small square, with its diagonal.
  void triangle(const Tile& from, const Tile& to, int64_t order, bool upper) const;

  // Whether rows of this step and length would do for a kernel where they lie.
  bool is_needless(int64_t column_step, int64_t columns) const {
    return only_copies() && (column_step == read_.size || columns == 1);
  }

  // The rectangle with contiguous rows: the operand's own memory if that will do.
  Tile pack(const Tile& from, TileSize size, Buffers buffers) const {
    if (is_needless(from.column_step, size.columns)) return from;
    const Tile packed = packed_tile(buffers.packed, size.columns, write_.size);
    move(from, packed, size, buffers.spare, nullptr);
    return packed;
  }

  // The same for one contiguous run, which needs no spare.
  const std::byte* pack(const std::byte* run, int64_t count, std::byte* buffer) const {
    return pack({const_cast<std::byte*>(run), 0, read_.size}, {1, count}, {buffer, nullptr}).start;
  }

  const Copier& source_copier() const { return read_; }
  int64_t source_size() const { return read_.size; }
  bool only_copies() const { return cast_ == nullptr && conjugate_ == nullptr; }

 private:
  friend class Unpacker;

  void convert(const Tile& from, const Tile& to, TileSize size) const;

  // A cast may take the source through `before`, and the destination through `after`, unless that
  // side is packed.
  void move(const Tile& from, const Tile& to, TileSize size, std::byte* before,
            std::byte* after) const;

  Copier read_;
  Copier write_;
  kernels::MapKernel cast_;
  kernels::MapKernel conjugate_;
};

// Takes a kernel's answers from `computed` through `rounded` to a result's dtype and strides.
class Unpacker {
 public:
  Unpacker() = default;
  Unpacker(Isa isa, DType computed, DType rounded, DType stored);

  bool is_needless(int64_t column_step, int64_t columns) const {
    return round_ == nullptr && mover_.is_needless(column_step, columns);
  }

  // Where to write the answers that belong at `to`, before calling `unpack`.
  Tile target(const Tile& to, TileSize size, Buffers buffers) const {
    if (is_needless(to.column_step, size.columns)) return to;
    return packed_tile(buffers.packed, size.columns, computed_size_);
  }
  void unpack(const Tile& to, TileSize size, Buffers buffers) const {
    if (!is_needless(to.column_step, size.columns)) move(to, size, buffers);
  }

  const Copier& result_copier() const { return mover_.write_; }

 private:
  void move(const Tile& to, TileSize size, Buffers buffers) const;

  kernels::MapKernel round_;  // null unless there are two casts
  Mover mover_;
  int64_t computed_size_;
};

}  // namespace tensor
