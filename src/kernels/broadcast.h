#pragma once

// Arithmetic on all the rows of two tiles at once, which spares each row a call. The answers have
// the bits that the operation's MapKernel gives.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"

namespace tensor::kernels {

// Rows are contiguous, or one value for a single input. An input may be the result.
struct BroadcastTiles {
  Tile first;
  Tile second;
  Tile result;
  // The input to prefetch, or null for tiles that are in cache.
  const Tile* streamed;
};

using BroadcastKernel = void (*)(const BroadcastTiles& tiles, int64_t rows, int64_t columns);

// Two of the widest vectors.
inline constexpr int64_t kShortestBroadcastRowBytes = 128;

// Null but for the four basic operations on float32 and float64, on a target with vectors.
// `singles` is as for MapKernels.
BroadcastKernel broadcast_kernel(Isa isa, int32_t op, DType dtype, size_t singles);

}  // namespace tensor::kernels
