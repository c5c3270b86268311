#pragma once

// Forward substitution: x[i] = (b[i] - sum of L[i, i - offset] * x[i - offset]) / L[i, i], for the
// offsets from 1 to the triangle's bandwidth. No kernel multiplies a solved value by anything but a
// coefficient of the triangle, so NaN and infinity spread no further than they must.

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"
#include "kernels/linalg/prefetcher.h"
#include "kernels/linalg/tile_shape.h"

namespace tensor::kernels {

// What a chunk holds at offset 0.
enum class Diagonal : uint8_t { unit, reciprocals, divisors };

// Chunks are padded to a multiple of this many rows, which is a whole number of vectors anywhere.
inline constexpr int64_t kChunkMultiple = 16;

// Consecutive rows of a lower triangle, packed by diagonals: L[i, i - offset] is element
// offset * ld + i - first_row. Places that lie outside the matrix hold zeros.
struct Chunk {
  const std::byte* coefficients;
  int64_t ld;
  int64_t first_row;
  int64_t rows;
  int64_t bandwidth;
  Diagonal diagonal;
};

// Adjacent strips of right-hand sides. The tiles start at the chunk's first row, have contiguous
// columns and may be the same.
struct Strips {
  // L[i, i - offset] is at [offset, i - first_row], of the chunk or of the operand itself. It is
  // read, and ignored, down to a whole tile of rows.
  Tile diagonals;
  Tile rhs;
  Tile solution;
  int64_t count;
  // For each strip, a ring of its last solved rows: at power-of-two widths, the solution's own rows
  // share cache sets.
  std::byte* windows;
  int64_t window_rows;  // a power of two, no less than the bandwidth
};

// So many diagonals next to the main one keep their solved values in registers.
inline constexpr int64_t kNearDiagonals = 7;

// Where a column's kernel finds L[i, i - offset]: at [offset, i - first_row] of the chunk, or of
// the operand itself.
struct ColumnDiagonals {
  Tile near;               // up to kNearDiagonals; read, and ignored, as far past the chunk
  Tile distant;            // the rest, with contiguous columns
  Prefetcher* prefetcher;  // issued at each tile of rows, from a bandwidth of kNearDiagonals
  int64_t ahead;           // how many rows ahead to prefetch the distant diagonals, if at all
};

struct PackedTbsmKernels {
  // Writes the pivots' reciprocals, which may replace them. Returns false if one of those
  // overflowed or lost precision. `count` is a multiple of kChunkMultiple.
  bool (*invert)(const std::byte* pivots, std::byte* reciprocals, int64_t count);

  // One right-hand side, in place and padded as the chunk is. The `bandwidth` places before `x`
  // hold the values solved earlier, or zeros. Indexed by the bandwidth, up to kNearDiagonals.
  using Column = void (*)(const Chunk& chunk, const ColumnDiagonals& diagonals, std::byte* x);
  std::array<Column, kNearDiagonals + 1> column;

  // Many right-hand sides.
  std::array<void (*)(const Chunk& chunk, const Strips& strips), kMostStripVectors> strips;
  StripShape strip;

  // As `column`, for `interleave` systems at once: each element becomes a run with one value for
  // each system. It takes no reciprocals and needs no padding or zeros.
  void (*interleaved)(const Chunk& chunk, std::byte* x);
  int64_t interleave;
};

// For float32, float64, complex64 and complex128.
const PackedTbsmKernels& packed_tbsm_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
