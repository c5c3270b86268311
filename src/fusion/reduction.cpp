#include "fusion/reduction.h"

#include <algorithm>

#include "core/overlap.h"
#include "fusion/blocks.h"
#include "iter/reduction.h"

namespace tensor::fusion {
namespace {

// The first input that has an element for each value, whose order is then the best to read in.
const View& leader_of(std::span<const View> inputs, const View& values) {
  const auto found = std::find_if(inputs.begin(), inputs.end(),
                                  [&](const View& input) { return input.size() == values.size(); });
  return found != inputs.end() ? *found : values;
}

}  // namespace

ReducedExpression::ReducedExpression(Context& context, const Expression& expression,
                                     std::span<const View> inputs, Tensors originals, Extents shape)
    : expression_(expression),
      inputs_(inputs),
      originals_(originals),
      shape_(shape),
      no_strides_(shape.size(), 0) {
  const LoopPlan loops(shape);
  dtype_ = StepList(context, expression, inputs, originals, loops, 0).dtype();
}

bool ReducedExpression::overlaps(const View& result) const {
  return std::any_of(inputs_.begin(), inputs_.end(),
                     [&](const View& input) { return may_overlap(input, result); });
}

void ReducedExpression::reduce(Context& context, const Reducer& reducer, AxisSet axes,
                               const View& result) const {
  const DType takes = reducer.traits().takes;
  // The planner counts the values' bytes, though they are nowhere.
  checked_multiply(values().size(), size_of(takes));
  // The result moves in kept loops alone, so they never merge with reduced ones.
  const LoopPlan loops = plan_loops(shape_, inputs_, result, leader_of(inputs_, values()));
  const LoopSet reduced = LoopPlan(shape_, axes).all();
  ReductionOrder order(loops, reduced, takes);
  // Every leaf spans one reduced loop and one kept one. The inner of them makes a block's columns.
  const BlockLoops block = order.is_denser ? BlockLoops{order.kept(), order.reduced()}
                                           : BlockLoops{order.reduced(), order.kept()};
  StepList steps(context, expression_, inputs_, originals_, loops, block.spanned());
  steps.finish(takes);
  const BlockPlan plan(context.isa(), loops, block, steps, reduced);
  plan.check(context);
  reduce_computed(context, reducer, plan, order, result);
}

}  // namespace tensor::fusion
