#pragma once

#include <span>

#include "core/layout.h"
#include "kernels/map.h"
#include "runtime/context.h"

namespace tensor {

// An elementwise computation. Operands of other dtypes are cast on the way in and out.
struct MapRecipe {
  kernels::MapKernels kernels;
  DType takes;
  DType gives;
  // What the answer is rounded to before it is cast to the result; differs for the 16-bit floats.
  DType rounds_to;
  double nanoseconds_per_byte;
};

// Inputs must broadcast to the result, and be exactly it or not overlap it. Nothing is written if
// this throws.
void map_elements(Context& context, const MapRecipe& recipe, std::span<const View* const> inputs,
                  const View& result);

}  // namespace tensor
