#pragma once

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

// The pitch for packed rows of this many bytes: an odd number of cache lines, so that they spread
// over all the cache's sets.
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

// Carries rectangles between an operand and packed scratch, casting on the way. That is how any
// strides and dtypes reach the kernels with no converted copy of the whole operand.
class Mover {
 public:
  // A mover that conjugates needs a destination with contiguous columns.
  Mover(Isa isa, DType from, DType to, bool conjugates = false);

  void operator()(const Tile& from, const Tile& to, int64_t rows, int64_t columns) const;

  // The first row of each tile. Short ones are common enough for the call's cost to matter.
  void row(const Tile& from, const Tile& to, int64_t columns) const {
    if (!only_copies() || to.column_step != read_.size) return (*this)(from, to, 1, columns);
    if (from.column_step != read_.size) return read_.kernel(from, to, 1, columns);
    std::memcpy(to.start, from.start, columns * read_.size);
  }

  // One triangle of a small square, with its diagonal.
  void triangle(const Tile& from, const Tile& to, int64_t order, bool upper) const;

  int64_t source_size() const { return read_.size; }
  bool only_copies() const { return cast_ == nullptr && conjugate_ == nullptr; }

 private:
  struct Copier {
    kernels::CopyKernel kernel;
    int64_t size;

    void operator()(Tile from, Tile to, int64_t rows, int64_t columns) const;
  };

  void cast(const Tile& from, const Tile& to, int64_t rows, int64_t columns) const;

  Copier read_;
  Copier write_;
  kernels::MapKernel cast_ = nullptr;
  kernels::MapKernel conjugate_ = nullptr;
};

}  // namespace tensor
