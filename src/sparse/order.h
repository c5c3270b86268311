#pragma once

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"
#include "sparse/pattern.h"

namespace tensor {

// The entries' numbers, as int64, sorted by their cells in row-major order. Repeats keep their
// stored order.
Ref<Tensor> row_major_order(const Context& context, const Pattern& pattern);

}  // namespace tensor
