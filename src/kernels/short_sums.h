#pragma once

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

// Adds up each of `count` runs that lie end to end, in order and from zero, as `across` would add
// their transpose.
using ShortSumKernel = void (*)(const std::byte* runs, int64_t count, std::byte* results);

// Null unless the runs are of two to four real floats, like the parts of a point or a pixel, and
// this is faster than transposing them.
ShortSumKernel short_sum_kernel(Isa isa, DType dtype, int64_t length);

}  // namespace tensor::kernels
