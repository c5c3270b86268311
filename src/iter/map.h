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
  // Differs for the condition of `where`, and when int64 is compared with uint64.
  DType first_takes = takes;
  // If not null, it must see the last input before the kernels do, and throws for values that have
  // no answer. It takes that input whole or in parts, before or after its cast.
  void (*check)(Isa isa, const View& last_input) = nullptr;
  // The constant of the unary or binary operation, if it is one, by which other kernels are found.
  int32_t operation = -1;

  DType takes_at(size_t input) const { return input == 0 ? first_takes : takes; }
};

// Inputs must broadcast to the result, and be exactly it or not overlap it. This runs the
// recipe's check, and nothing is written if it throws.
void map_elements(Context& context, const MapRecipe& recipe, std::span<const View* const> inputs,
                  const View& result);

}  // namespace tensor
