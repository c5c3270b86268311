#pragma once

#include <cstdint>

#include "base/isa.h"
#include "kernels/copy.h"

namespace tensor::kernels {

// Repeats a contiguous column, whose `column_step` is 0, or else a contiguous row, over a packed
// tile that is padded to whole cache lines. Null unless one vector holds a row, and can be
// permuted.
CopyKernel spread_kernel(Isa isa, int64_t element_size, int64_t columns);

}  // namespace tensor::kernels
