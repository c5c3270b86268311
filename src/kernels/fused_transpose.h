#pragma once

// Arithmetic on two tiles, one of which is transposed in registers on its way in. The answers have
// the bits that the operation's MapKernel gives.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"

namespace tensor::kernels {

// `turned` has contiguous columns. The others have contiguous rows, and may be the same.
struct FusedTransposeTiles {
  Tile straight;
  Tile turned;
  Tile result;
};

// Goes down all the rows before it goes across, so it suits only a few of them at a time.
using FusedTransposeKernel = void (*)(const FusedTransposeTiles& tiles, int64_t rows,
                                      int64_t columns);

// This many rows have a loop of their own.
inline constexpr int64_t kFewTransposedRows = 4;

// Null but for the four basic operations on float32 and float64, on a target with vectors.
FusedTransposeKernel fused_transpose_kernel(Isa isa, int32_t op, DType dtype, bool turned_is_first);

}  // namespace tensor::kernels
