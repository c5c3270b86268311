#pragma once

// The panels and trailing updates of gbtrf and pbtrf, for a band whose columns are contiguous.
// Vectors start at rows that are multiples of `lanes`, so they reach a little past the band, where
// there must be zeros.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"

namespace tensor::kernels {

inline constexpr int64_t kWidestPanel = 32;

// Columns are updated this many at a time, from the first one's row on. So Cholesky leaves rubbish
// in up to this many places, and `lanes` more, above the diagonal, and needs as many zeros below
// the band.
inline constexpr int64_t kUpdateTileColumns = 4;

// What is left of a matrix. Rows and columns count from its corner.
struct TrailingBand {
  Tile elements;
  int64_t below;
  int64_t order;
};

// The first steps of what is left.
struct GbtrfPanel {
  TrailingBand band;
  int64_t steps;  // a multiple of `lanes`, unless they are the last
  // Scratch for the multipliers: `steps` columns, or twice as many if complex, of whole vectors.
  Tile multipliers;
  std::array<int32_t, kWidestPanel>
      pivot_offsets;  // for LU: how far down each step found its pivot

  int64_t rows() const { return std::min(steps + band.below, band.order); }
};

struct PanelKernels {
  // Takes the steps within their own columns. A zero pivot stays on the diagonal and eliminates
  // nothing. Cholesky puts a zero for one that is not positive, and returns false.
  bool (*factor)(GbtrfPanel& panel);

  // Applies the steps to later columns. Their bits do not depend on how they are divided.
  void (*update)(const GbtrfPanel& panel, Range steps, Range columns);

  // The largest 1-norm among `norm` and the first columns. NaN stays. For Cholesky, `row_sums` has
  // a real number for each row, in which the columns leave what their mirror images add to later
  // ones.
  double (*raise_norm)(const TrailingBand& band, int64_t above, int64_t columns, double norm,
                       std::byte* row_sums);
};

struct GbtrfKernels {
  PanelKernels lu;
  PanelKernels cholesky;
  int64_t lanes;
};

// For float32, float64, complex64 and complex128.
const GbtrfKernels& gbtrf_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
