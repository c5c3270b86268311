#pragma once

// The steps of gbtf2 and pbtf2, on a copy of the columns that they can change.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"

namespace tensor::kernels {

// The panel kernels take this many steps together.
inline constexpr int kGbtf2PanelWidth = 4;

// Columns from that of the next step on, as far as its `steps` can reach. Places outside the matrix
// and its bands hold zeros. LU has room above for `below` more diagonals, and Cholesky has none
// above.
struct ActiveBand {
  Tile diagonals;  // [i - j, j] is the matrix's [i, j]
  int64_t below;
  int64_t above;
  int64_t steps;      // a multiple of kGbtf2PanelWidth, unless they are the last
  int64_t remaining;  // rows, from that of the next step on
  std::byte* pivots;  // for LU: how far down each step found its pivot, as an element
  std::byte* panel;   // for the panel kernels: kGbtf2PanelWidth aligned columns of scratch
};

// What LU carries from one call to the next.
struct FillIn {
  int64_t bandwidth = 0;  // of the last pivot row, right of the diagonal
  int64_t max_pivot_offset = 0;
};

// A zero pivot stays on the diagonal and eliminates nothing. Cholesky puts a zero for one that is
// not positive.
struct Gbtf2Variants {
  using Kernel = void (*)(const ActiveBand& band, FillIn& fill);

  Kernel single;
  // Each column is contiguous, with `margin` spare places at either end.
  Kernel panels;
  // Each element is a run with one value for each of `interleaved_lanes` systems.
  Kernel interleaved;
};

struct Gbtf2Kernels {
  Gbtf2Variants lu;
  Gbtf2Variants cholesky;
  int64_t margin;
  int64_t interleaved_lanes;
};

// For float32, float64, complex64 and complex128.
const Gbtf2Kernels& gbtf2_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
