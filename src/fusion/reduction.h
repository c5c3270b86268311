#pragma once

#include "fusion/blocks.h"
#include "iter/reduction.h"
#include "ops/reduce.h"

namespace tensor::fusion {

// A pass as the input of a reduction, which meets its values in the order that it would if they
// were in memory, and so gives the same bits.
class ReducedPass final : public ComputedInput {
 public:
  // The pass's target is `values`, a dense operand that has no memory.
  ReducedPass(const BlockPlan& pass, const Bindings& bindings, OperandId values)
      : pass_(pass), bindings_(bindings), values_(bindings.operands[values]) {}

  bool overlaps(const View& result) const override;
  void reduce(Context& context, const Reducer& reducer, AxisSet axes,
              const View& result) const override;

 private:
  void reduce_slabs(Context& context, const Reducer& reducer, AxisSet axes, const View& result,
                    size_t axis, int64_t thickness) const;
  void write_slab(Context& context, size_t axis, Range layers) const;

  const BlockPlan& pass_;
  const Bindings& bindings_;
  View& values_;
};

}  // namespace tensor::fusion
