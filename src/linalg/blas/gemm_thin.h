#pragma once

// Which products are so thin that they are best not packed. That sets the order of their sums, so
// the long way and the short way both ask here.

#include <algorithm>
#include <cstdint>

#include "kernels/linalg/gemm.h"

namespace tensor::linalg {

using kernels::GemmShape;

// Up to this many rows or columns, packing the other operand costs more than the arithmetic.
inline constexpr int64_t kThin = 3;
// Up to this depth the time goes in writing the result, which is quickest along whole rows.
inline constexpr int64_t kShallow = 4;
// With several rows, that holds only if they are long.
inline constexpr int64_t kLongRowBytes = 1024;
// Shorter rows and dot products do not repay their set-up.
inline constexpr int64_t kShortestRow = 16;
inline constexpr int64_t kShortestDot = 32;
// A strip this narrow has too few sums to hide their latency, so long dot products beat it.
inline constexpr int64_t kNarrowStripBytes = 32;
inline constexpr int64_t kLongDot = 256;

inline bool axpy_pays(const GemmShape& shape, int64_t size, bool right_has_contiguous_rows) {
  const auto [rows, columns, depth] = shape;
  if (columns < kShortestRow) return false;
  if (rows <= kThin) return depth <= kShallow || right_has_contiguous_rows;
  return depth <= kShallow && columns * size >= kLongRowBytes;
}

inline bool dot_pays(const GemmShape& shape, int64_t size, bool left_has_contiguous_rows) {
  const auto [rows, columns, depth] = shape;
  if (columns > rows) return false;
  if (columns <= kThin) return columns == 1 || depth >= kShortestDot;
  return depth >= kLongDot && columns * size <= kNarrowStripBytes &&
         (rows <= kThin + 1 || left_has_contiguous_rows);
}

// For a depth below kLongDot. False only if it is summed as packed strips are, which a shallow axpy
// is too.
inline bool may_be_unpacked(const GemmShape& shape) {
  const int64_t fewer = std::min(shape.rows, shape.columns);
  const int64_t more = std::max(shape.rows, shape.columns);
  return fewer == 1 || (fewer <= kThin && (more >= kShortestRow || shape.depth >= kShortestDot));
}

}  // namespace tensor::linalg
