#pragma once

#include <cstdint>

#include "base/arithmetic.h"

namespace tensor::kernels {

// Matrix kernels work down a strip of adjacent columns, a tile of this many rows at a time.
// These are BLIS's MR, and its NR in vectors.
inline constexpr int kTileRows = 4;
inline constexpr int kMostStripVectors = 3;

struct StripShape {
  int64_t lanes;
  int64_t columns;  // of the widest strip; a narrower one is any whole number of vectors

  // Which of a table's kernels covers this many columns.
  size_t kernel_for(int64_t used) const { return ceil_divide(used, lanes) - 1; }
};

}  // namespace tensor::kernels
