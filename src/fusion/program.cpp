#include "fusion/program.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <optional>

#include "base/machine.h"
#include "core/overlap.h"
#include "fusion/reduction.h"
#include "iter/transfer.h"
#include "ops/copy.h"
#include "ops/reduce.h"
#include "runtime/scratch.h"

namespace tensor {

using namespace fusion;

namespace {

using InputSet = std::bitset<kMostInputs>;

// A few operands of this size stay in the second-level cache. Threads need more, to be worth waking
// for each stage, and share the last level.
constexpr int64_t kSliceBytes = kL2Bytes / 4;
constexpr int64_t kSharedSliceBytes = kL3BytesPerCore / 8;

size_t bytes_for_operands(const Graph& graph) {
  return round_up(most_operands(graph) * sizeof(View), kCacheLine);
}

void require_separate(Tensors results) {
  for (size_t i = 0; i < results.size(); ++i) {
    results[i]->require_writable();
    for (size_t j = 0; j < i; ++j) {
      if (may_overlap(*results[i], *results[j]))
        fail(TSR_INVALID_ARGUMENT, "results[", j, "] and results[", i, "] overlap");
    }
  }
}

}  // namespace

// One call, with its plan.
class Program::Run {
 public:
  // It takes the memory for planning even if it finds a plan, so that a warmed-up context has it
  // when that plan has been replaced.
  Run(Context& context, const Program& program, Tensors inputs, Tensors results)
      : context_(context),
        graph_(program.graph_),
        arguments_{context.isa(), counted(inputs), results},
        memory_(context.heap(), bytes_for_operands(graph_) + program.planning_bytes_),
        bindings_{{memory_.of<View>(), most_operands(graph_)}, nullptr},
        hold_(program.plans_, arguments_),
        plan_(hold_.plan()) {
    for (const OperandId input : graph_.live_inputs()) bindings_.operands[input] = *inputs[input];
    const std::span spare(memory_.of() + bytes_for_operands(graph_), program.planning_bytes_);
    if (plan_ != nullptr && bind_numbers(spare)) return;
    Arena arena(spare);
    Plan& plan = make_plan(arena, graph_, arguments_, bindings_.operands);
    hold_.replace(arena, plan);
    plan_ = &plan;
    bindings_.types = plan.types.data();
  }

  Ref<Tensor> make_result(size_t index) const {
    const View layout = plan_->tensors[index].at(nullptr);
    return Tensor::empty(context_.heap(), layout.dtype, layout.shape);
  }

  // Those that would be read after a result has been written over them.
  InputSet endangered_inputs() const {
    InputSet endangered;
    for (const Tensor* result : arguments_.results) {
      const Footprint written = footprint(*result);
      for (const OperandId input : graph_.live_inputs()) {
        const Tensor& x = *arguments_.inputs[input];
        const Footprint read = footprint(x);
        if (read.begin < written.end && written.begin < read.end && is_endangered(input, *result))
          endangered[input] = true;
      }
    }
    return endangered;
  }

  void write(Tensors results) {
    View* planned = &bindings_.operands[arguments_.inputs.size()];
    for (size_t i = 0; i < results.size(); ++i) planned[i] = *results[i];
    if (plan_->stages.size() == 1 && plan_->stages[0].kind == Stage::Kind::write)
      return run_stage(context_, plan_->stages[0], results);
    run_stages(results);
  }

 private:
  Tensors counted(Tensors inputs) const {
    if (inputs.size() != graph_.names().size()) {
      fail(TSR_INVALID_ARGUMENT, "the program has ", graph_.names().size(), " names, but ",
           inputs.size(), " inputs were given");
    }
    return inputs;
  }

  // Returns whether the plan serves this run's numbers.
  bool bind_numbers(std::span<std::byte> spare) {
    const std::span planned(plan_->types.data(), plan_->types.size());
    bindings_.types = planned.data();
    if (!plan_->has_numbers || has_same_numbers(graph_, arguments_.inputs, planned)) return true;
    const std::span<Typed> types = Arena(spare).copy(planned);
    bindings_.types = types.data();
    return update_numbers(arguments_.isa, graph_, arguments_.inputs, types);
  }

  bool is_result(OperandId operand) const {
    return operand < graph_.result_operand(graph_.results().size());
  }

  [[gnu::noinline]] bool is_endangered(OperandId input, const View& result) const {
    const View& x = *arguments_.inputs[input];
    if (!may_overlap(x, result)) return false;
    if (slice_thickness() != 0) {
      return !aliases_exactly(x, result) || x.rank() != result.rank() ||
             !plan_->slicing.operands[input];
    }
    // Only one pass writes to results, and those of other shapes are written after it.
    return !aliases_exactly(x, result) &&
           std::ranges::any_of(plan_->stages, [&](const Stage& stage) {
             const BlockPlan* pass = stage.pass();
             return stage.kind == Stage::Kind::write && is_result(stage.target) &&
                    pass != nullptr &&
                    same_extents(arguments_.results[stage.target - graph_.result_operand(0)]->shape,
                                 result.shape) &&
                    std::ranges::count(pass->accesses(), input,
                                       [&](StepId id) { return pass->steps()[id].operand; }) > 0;
           });
  }

  // 0 if the run is too small to slice.
  int64_t slice_thickness() const {
    const Slicing& slicing = plan_->slicing;
    if (slicing.length == 0) return 0;
    const int64_t bytes =
        context_.threads() == 1 ? kSliceBytes : kSharedSliceBytes * context_.threads();
    const int64_t thickness = std::max(slicing.thinnest, bytes / slicing.layer_bytes);
    return slicing.length >= 2 * thickness ? even_thickness(slicing.length, thickness) : 0;
  }

  [[gnu::noinline]] void run_stages(Tensors results) {
    const int64_t thickness = slice_thickness();
    const int64_t length = plan_->slicing.length;
    const std::span<View> planned = bindings_.operands.subspan(arguments_.inputs.size());
    const auto bytes_of = [&](size_t i) -> int64_t {
      if (!plan_->tensors[i].is_temporary) return 0;
      const int64_t bytes = planned[i].size() * planned[i].element_size();
      return checked_add(thickness != 0 ? bytes / length * thickness : bytes, kCacheLine) /
             kCacheLine * kCacheLine;
    };
    int64_t bytes = 0;
    for (size_t i = results.size(); i < plan_->tensors.size(); ++i) {
      planned[i] = plan_->tensors[i].at(nullptr);
      bytes = checked_add(bytes, bytes_of(i));
    }
    const SideScratch temporaries(context_.heap(), bytes);
    for (size_t i = plan_->tensors.size(); i-- > results.size();) {
      if (plan_->tensors[i].is_temporary)
        planned[i].data = temporaries.of() + (bytes -= bytes_of(i));
    }
    if (thickness != 0) return run_slices(thickness);
    for (size_t i = 0; i < plan_->stages.size(); ++i) {
      std::optional<Unreported> light_pass;
      if (i != plan_->dominant) light_pass.emplace(context_);
      run_stage(context_, plan_->stages[i], results);
    }
  }

  // Every slice is reduced at one thickness, since a thinner one may need more memory, which could
  // be refused once results have been written. So the layers that are left over come last, with
  // some that are done already and are not written again.
  void run_slices(int64_t thickness) {
    const Slicing& slicing = plan_->slicing;
    const std::span<View> operands = bindings_.operands;
    const SideScratch shapes(context_.heap(), operands.size() * kMaxRank * sizeof(int64_t));
    const auto shape_of = [&](size_t i) { return shapes.of<int64_t>() + i * kMaxRank; };
    for (size_t i = 0; i < operands.size(); ++i) {
      if (!slicing.operands[i]) continue;
      std::ranges::copy(operands[i].shape, shape_of(i));
      operands[i].shape = {shape_of(i), operands[i].rank()};
    }
    int64_t position = 0;
    const auto move_to = [&](int64_t begin, int64_t layers) {
      for (size_t i = 0; i < operands.size(); ++i) {
        if (!slicing.operands[i]) continue;
        View& x = operands[i];
        shape_of(i)[0] = layers;
        if (i < graph_.result_operand(graph_.results().size()))
          x.data += (begin - position) * x.strides[0] * x.element_size();
      }
      position = begin;
    };
    bindings_.is_slice = true;
    KeptScratch kept(context_);
    const int64_t rest = slicing.length % thickness;
    for (int64_t done = 0; done < slicing.length; done += thickness) {
      const bool is_rest = slicing.length - done == rest;
      move_to(is_rest ? 0 : rest + done, thickness);
      context_.checkpoint(done, slicing.length);
      const Unreported one_of_many(context_);
      for (const Stage& stage : plan_->stages) {
        if (is_rest && is_result(stage.target)) move_to(0, rest);
        run_stage(kept.context(), stage, {});
      }
    }
  }

  void run_stage(Context& context, const Stage& stage, Tensors results) const {
    const BlockPlan* pass = stage.pass();
    if (stage.kind == Stage::Kind::reduce) return run_reduction(context, stage, results);
    if (stage.kind == Stage::Kind::copy)
      return transfer(context, bindings_.operands[stage.source], bindings_.operands[stage.target]);
    if (pass == nullptr) return;
    if (bindings_.is_slice)
      return pass->write_slab(context, bindings_, {0, bindings_.operands[stage.target].size()});
    pass->check(context, bindings_);
    pass->write(context, bindings_);
  }

  [[gnu::noinline]] void run_reduction(Context& context, const Stage& stage,
                                       Tensors results) const {
    std::optional<ReducedPass> pass;
    if (stage.pass() != nullptr) pass.emplace(*stage.pass(), bindings_, stage.source);
    const ComputedInput* computed = pass ? &*pass : nullptr;
    const View values = bindings_.operands[stage.source];
    const ReductionCall& call = graph_.reduction_of(stage.node);
    if (is_result(stage.target)) {
      return reduce_into(context, call.op, values, call.axis_list(), call.flags,
                         const_cast<Tensor&>(*results[0]), computed);
    }
    reduce_to(context, call.op, values, call.axis_list(), call.flags,
              bindings_.operands[stage.target], computed);
  }

  Context& context_;
  const Graph& graph_;
  Arguments arguments_;
  SideScratch memory_;
  Bindings bindings_;
  PlanCache::Hold hold_;
  const Plan* plan_;
};

Program::Program(Heap& heap, const char* source, std::span<const char* const> names)
    : graph_(heap, source, names), planning_bytes_(most_plan_bytes(graph_)), plans_(heap, graph_) {}

void Program::require_results(size_t count) const {
  if (count == result_count()) return;
  fail(TSR_INVALID_ARGUMENT, "the program has ", result_count(),
       result_count() == 1 ? " result, but " : " results, but ", count,
       count == 1 ? " was asked for" : " were asked for");
}

void Program::run(Context& context, Tensors inputs, std::span<Ref<Tensor>> results) const {
  require_results(results.size());
  Run run(context, *this, inputs, {});
  SmallVector<const Tensor*, kMostResults> made;
  for (Ref<Tensor>& result : results) {
    result = run.make_result(made.size());
    made.push_back(result.get());
  }
  run.write(made);
}

void Program::run_into(Context& context, Tensors inputs, Tensors results) const {
  require_results(results.size());
  require_separate(results);
  InputSet endangered;
  {
    Run run(context, *this, inputs, results);
    endangered = run.endangered_inputs();
    if (endangered.none()) return run.write(results);
  }
  std::array<Ref<Tensor>, kMostInputs> snapshots;
  SmallVector<const Tensor*, kMostInputs> safe(inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!endangered[i]) continue;
    const Unreported light_pass(context);
    snapshots[i] = snapshot(context, *inputs[i], inputs[i]->dtype);
    safe[i] = snapshots[i].get();
  }
  Run(context, *this, safe, results).write(results);
}

}  // namespace tensor
