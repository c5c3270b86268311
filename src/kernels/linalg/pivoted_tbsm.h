#pragma once

// Substitution with the L of a banded LU, whose steps have row swaps between them.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

// Element offset * ld + step is that step's multiplier for the row `offset` away. Offset 0 holds
// the distance of its swap.
struct PivotedSteps {
  const std::byte* coefficients;
  int64_t ld;
  int64_t count;
  int64_t bandwidth;
  int64_t room;  // the rows that exist on the side of the first step that it reaches to
};

// `x` is the first step's row, among packed rows of `width` elements.
struct PivotedKernel {
  using Kernel = void (*)(const PivotedSteps& steps, std::byte* x, int64_t width);

  // A step swaps its row with a later one, and takes multiples of it from the later ones.
  Kernel swap_first;
  // A step takes multiples of earlier rows from its own, and swaps it with an earlier one.
  Kernel swap_last;
};

struct PivotedTbsmKernels {
  PivotedKernel column;       // for a width of 1
  PivotedKernel strip;        // for whole vectors
  PivotedKernel interleaved;  // likewise, but with a run of `width` for each coefficient
};

// For float32, float64, complex64 and complex128.
const PivotedTbsmKernels& pivoted_tbsm_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
