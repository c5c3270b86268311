#pragma once

#include "core/layout.h"
#include "kernels/reduce.h"
#include "runtime/context.h"

namespace tensor {

struct ReduceRecipe {
  kernels::ReduceKernels kernels;
  DType accumulates;
  DType rounds_to;
  bool averages;
};

// Reduces the chosen axes of x, which is not empty, to a result that has length 1 on them and does
// not overlap x. The order of operations follows from x's shape and strides alone.
void reduce_elements(Context& context, const ReduceRecipe& recipe, const View& x, AxisSet axes,
                     const View& result);

}  // namespace tensor
