#pragma once

#include <cstdint>

#include "base/ref.h"
#include "core/layout.h"
#include "io/text.h"
#include "runtime/heap.h"

namespace tensor::io {

// NumPy's `str` or `repr`, by the TSR_PRINT flags.
Ref<Text> print(Heap& heap, const View& x, uint32_t flags);

}  // namespace tensor::io
