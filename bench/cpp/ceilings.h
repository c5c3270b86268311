// The least that a kind of work could cost on this machine, as calls to time beside it.
#pragma once

#include <tensor.h>

#include "timing.h"

namespace bench {

// Moves that many bytes: memcpy for as many as are both read and written, and memchr or memset for
// the rest. `room` is the bytes read followed by the bytes written, and must outlive the call.
Call memory_limit(char* room, int64_t read, int64_t written, int threads);

// That many fused multiply-adds on registers, in the widest vectors.
Call arithmetic_limit(tsr_dtype dtype, int64_t multiply_adds, int threads);

// One malloc and its free.
Call allocation_limit();

}  // namespace bench
