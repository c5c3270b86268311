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

// Where a leaf's first element lies, in any operand of the plan.
struct LeafPlace {
  int64_t offset(const View& x) const {
    return panel.offset(x) + first_result * kept.step(x) + leaf.offset(x);
  }

  const TileCursor<2>& panel;
  const TileCursor<1>& leaf;
  const Loop& kept;
  int64_t first_result;  // within the panel
};

// Values that are nowhere in memory, and are computed a leaf at a time.
class LeafSource {
 public:
  virtual double nanoseconds_per_element() const = 0;
  virtual size_t workspace_bytes() const = 0;

  // The target has a row for each result. This must not throw.
  virtual void compute(const LeafPlace& place, TileSize size, const Tile& target,
                       std::byte* workspace) const = 0;

 protected:
  ~LeafSource() = default;
};

// The same for such values, which have the dtype that the reducer takes. It cannot need positions.
void reduce_computed(Context& context, const Reducer& reducer, const LeafSource& source,
                     ReductionOrder& order, const View& result);

}  // namespace tensor
