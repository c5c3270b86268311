#pragma once

#include <cstddef>
#include <cstdint>

#include "base/isa.h"

namespace tensor::kernels {

// Writes whole cache lines straight to memory, without first reading what they held. `to` starts a
// line, and `bytes` is a multiple of one.
using StreamKernel = void (*)(const std::byte* from, std::byte* to, int64_t bytes);

// Null where ordinary stores do as well.
StreamKernel stream_kernel(Isa isa);

// Orders this thread's streamed lines before its later stores, so that other threads see them.
void finish_streaming();

}  // namespace tensor::kernels
