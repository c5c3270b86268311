#include "fusion/slices.h"

#include <algorithm>

#include "iter/reduction_order.h"

namespace tensor::fusion {

void plan_slicing(Plan& plan, const Graph& graph, std::span<const View> operands) {
  const OperandId first_temporary = graph.result_operand(graph.results().size());
  const View& first = operands[plan.stages[0].target];
  if (plan.stages.size() < 2 || first.rank() == 0 || first.shape[0] < 2) return;
  Slicing slicing{.length = first.shape[0]};
  OperandSet whole;
  // Returns whether the operand has the axis.
  const auto slice = [&](OperandId operand) {
    const View& x = operands[operand];
    if (x.rank() == 0 || x.shape[0] != slicing.length || x.size() == 0) return false;
    slicing.operands[operand] = true;
    slicing.layer_bytes = std::max(slicing.layer_bytes, x.size() / x.shape[0] * x.element_size());
    return true;
  };
  const auto slice_pass = [&](const BlockPlan& pass, const View& target) {
    for (const StepId id : pass.accesses()) {
      const Step& step = pass.steps()[id];
      const View& x = operands[step.operand];
      // The axis must be the pass's outermost.
      if (step.kind != Step::Kind::load && !x.is_contiguous()) return false;
      if (x.rank() != target.rank() || !slice(step.operand)) whole[step.operand] = true;
    }
    return !pass.has_checks();
  };
  for (const Stage& stage : plan.stages) {
    if (!slice(stage.target)) return;
    if (stage.kind != Stage::Kind::write && !slice(stage.source)) return;
    const View& values = operands[stage.kind == Stage::Kind::write ? stage.target : stage.source];
    if (stage.pass() != nullptr && !slice_pass(*stage.pass(), values)) return;
    if (stage.kind != Stage::Kind::reduce) continue;
    const ReductionCall& call = graph.reduction_of(stage.node);
    if (stage.target < first_temporary || checked_axes(call.axis_list(), values.rank())[0]) return;
    // An axis that counted as narrow would change the order of the terms.
    slicing.thinnest = std::max(slicing.thinnest, kNarrowBytes / values.element_size());
  }
  if ((whole & slicing.operands).none()) plan.slicing = slicing;
}

}  // namespace tensor::fusion
