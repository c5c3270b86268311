#pragma once

#include <cstddef>

#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

// Joins tensors whose first `outer_axes` axes are those of the row-major `result`, if they give
// short pieces of many rows. It goes by blocks of rows, where a copy of each tensor in turn would
// pass over the whole result each time. Returns false, with nothing written, for other shapes.
bool try_interleave(Context& context, Tensors tensors, size_t outer_axes, const View& result);

}  // namespace tensor
