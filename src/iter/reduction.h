#pragma once

#include "core/layout.h"
#include "iter/recipe_reducer.h"
#include "iter/reducer.h"
#include "runtime/context.h"

namespace tensor {

// Reduces the chosen axes of x, which is not empty, to a result that has length 1 on them and does
// not overlap x. The order of operations follows from x's dtype, shape and strides alone.
void reduce_elements(Context& context, const Reducer& reducer, const View& x, AxisSet axes,
                     const View& result);

inline void reduce_elements(Context& context, const ReduceRecipe& recipe, const View& x,
                            AxisSet axes, const View& result, const TileStep* step = nullptr) {
  const RecipeReducer reducer(context.isa(), recipe, step, x.size() / result.size());
  reduce_elements(context, reducer, x, axes, result);
}

}  // namespace tensor
