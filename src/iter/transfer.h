#pragma once

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/layout.h"
#include "runtime/context.h"

namespace tensor {

// Broadcasts and casts `source` to `result`, which it does not overlap unless it is exactly there.
void transfer(Context& context, const View& source, const View& result);

// Copy the elements at a range of row-major positions to or from packed memory of the same dtype.
// They run on the calling thread and neither allocate nor throw, so workers may call them.
void pack_elements(Isa isa, const View& x, Range positions, void* packed);
void unpack_elements(Isa isa, const void* packed, Range positions, const View& x);

}  // namespace tensor
