#pragma once

#include <tensor.h>

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace tensor::kernels {

// Writes the running totals of `count` contiguous runs, each strictly in order. Run i carries on
// from carries[i], unless it is `fresh`, and leaves its last total there.
using ScanKernel = void (*)(const std::byte* from, int64_t from_step, std::byte* to,
                            int64_t to_step, int64_t count, int64_t length, bool fresh,
                            std::byte* carries);

// `op` is add or multiply, and the dtype a 64-bit integer, float32, float64 or complex.
ScanKernel scan_kernel(tsr_binary_op op, DType dtype);

}  // namespace tensor::kernels
