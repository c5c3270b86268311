#pragma once

// The ways to factor bands, with LU or Cholesky. They refuse nothing: that is for the safeguards.

#include <cstddef>
#include <cstdint>

#include "iter/batch.h"
#include "linalg/banded/bands.h"
#include "linalg/route.h"

namespace tensor::linalg {

enum class Method : uint8_t { lu, cholesky };

// Where a matrix's factors lie. From the top, they have these diagonals: how far down each step
// found its pivot, U's fill-in, the rest of U, and L's multipliers. The first two kinds are not
// touched unless some step swaps rows. Cholesky has only L.
struct BandLayout {
  int64_t top;           // the diagonals above the main one
  int64_t offset_bytes;  // from a diagonal to the one below it
  int64_t column_bytes;
  int64_t origin;  // the bytes before element [0, 0]
  int64_t matrix_bytes;
  bool by_columns;  // whether those are contiguous, with margins for UnpackedTbsv
};

struct GbtrfProblem {
  // Element [i - j, j] is the [i, j] of the item's first matrix.
  Tile diagonals(const BatchItem& item) const {
    return {item.start(factors), layout.offset_bytes, layout.column_bytes};
  }

  // Zeros the pivots and the fill-in in the first columns of the item's matrices.
  void clear_fill_in(const Context& context, const BatchItem& item, int64_t columns) const;

  double nanoseconds() const;

  const Bands& bands;  // for Cholesky, the lower triangle
  Method method;
  const BandLayout& layout;
  View factors;                // the batch axes, of each matrix's element [0, 0]
  int64_t* max_pivot_offsets;  // for each item of the batch
  double* norms;               // for each matrix, at first zeros; only gbtrf_blocked finds them
};

// Eliminates in a copy of a few columns, which stays in cache as it slides along the matrices. The
// factors have a row of memory for each diagonal, which is how trsm reads a narrow band best. An
// LU that is wide enough for panels has contiguous columns, which take its row swaps best.
BandLayout gbtf2_layout(const Bands& bands, Method method, DType dtype, Route route);
void gbtf2(Context& context, const GbtrfProblem& problem, const Batch& batch, Route route);

// Eliminates a panel at a time where the factors are to stay, in contiguous columns.
BandLayout gbtrf_blocked_layout(Isa isa, const Bands& bands, Method method, DType dtype);
void gbtrf_blocked(Context& context, const GbtrfProblem& problem, const Batch& batch);

}  // namespace tensor::linalg
