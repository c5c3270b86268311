#include "fusion/plan.h"

#include <algorithm>

#include "base/machine.h"
#include "base/quote.h"
#include "core/promotion.h"
#include "fusion/slices.h"
#include "ops/reduce.h"
#include "ops/reduced_shape.h"

namespace tensor::fusion {
namespace {

// Values that fit in the first-level cache are simply written, and then reduced.
constexpr int64_t kMostWrittenBytes = kL1Bytes / 2;

using Targets = SmallVector<Target, kMostResults>;

size_t most_stages(const Graph& graph) {
  return 2 * (graph.kept().size() + graph.results().size());
}

// With `rank` axes to each tensor, and a `share` of the steps that there can be.
size_t plan_bytes(const Graph& graph, size_t rank, size_t share) {
  size_t steps = kMostStepsPerTarget * most_stages(graph) / 2;
  // What literals alone decide takes no step, however many passes share it.
  NodeSet varies;
  for (size_t id = 0; id < graph.nodes().size(); ++id) {
    varies[id] =
        graph.operand_of(id) != Graph::kNowhere ||
        std::ranges::any_of(graph.nodes()[id].inputs(), [&](NodeId x) { return varies.test(x); });
  }
  const auto count = [&](const NodeSet& pass) {
    for (size_t id = 0; id < graph.nodes().size(); ++id) {
      const Node& node = graph.nodes()[id];
      if (pass[id] && varies[id]) steps += node.arity() == 0 ? 1 : most_steps_for(node) / share;
    }
  };
  count(graph.pass_for(graph.results()));
  for (const NodeId& id : graph.kept()) count(graph.pass_for({&id, 1}, graph.operand_of(id)));
  const size_t for_operand = sizeof(PlannedTensor) + 4 * (rank + 1) * sizeof(int64_t);
  const size_t for_pass = sizeof(BlockPlan) + 2 * sizeof(Stage) + kCacheLine;
  return round_up(sizeof(Plan) + graph.nodes().size() * sizeof(Typed) +
                      most_operands(graph) * for_operand + most_stages(graph) / 2 * for_pass +
                      steps * kMostBytesPerStep,
                  kCacheLine);
}

class Planner {
 public:
  Planner(Arena& arena, const Graph& graph, const Arguments& arguments, std::span<View> operands)
      : arena_(arena),
        graph_(graph),
        arguments_(arguments),
        operands_(operands),
        plan_(arena.make<Plan>()),
        types_(arena.take<Typed>(graph.nodes().size())),
        tensors_(arena.take<PlannedTensor>(operands.size() - graph.names().size())),
        stages_(arena.take<Stage>(most_stages(graph))),
        next_operand_(graph.result_operand(graph.results().size() + graph.kept().size())) {}

  Plan& plan() && {
    assign_types(arguments_.isa, graph_, arguments_.inputs, types_);
    const NodeId first = graph_.results()[0];
    const bool ends_with_reduction =
        graph_.results().size() == 1 && graph_.nodes()[first].kind == Term::Kind::reduce;
    for (const NodeId id : graph_.kept()) {
      if (graph_.nodes()[id].kind == Term::Kind::reduce) {
        add_reduction(id, ends_with_reduction && id == first);
      } else {
        const OperandId operand = graph_.operand_of(id);
        set_temporary(operand, row_major(types_[id].dtype, shape_of(id, operand)));
        add_pass(Stage::Kind::write, Targets{{id, operand}});
      }
    }
    if (!ends_with_reduction) add_results();
    plan_.types.refer_to(types_);
    plan_.tensors.refer_to(tensors_.first(next_operand_ - graph_.names().size()));
    plan_.stages.refer_to(stages_.first(stage_count_));
    plan_.has_numbers = std::ranges::any_of(types_, &Typed::reads_inputs);
    plan_slicing(plan_, graph_, operands_);
    return plan_;
  }

 private:
  static Layout row_major(DType dtype, Extents shape) {
    checked_byte_count(dtype, shape);
    return Layout::row_major(nullptr, dtype, shape);
  }

  // Calls visit(node, operand) for each value in memory that a node is computed from.
  template <class Visit>
  void for_each_source(NodeId root, OperandId making, const Visit& visit) const {
    const NodeSet pass = graph_.pass_for({&root, 1}, making);
    for (NodeId id = 0; id <= root; ++id) {
      const OperandId operand = graph_.operand_of(id);
      if (pass[id] && operand != Graph::kNowhere && operand != making) visit(id, operand);
    }
  }

  Dims shape_of(NodeId root, OperandId making = Graph::kNowhere) const {
    Dims shape;
    for_each_source(root, making, [&](NodeId id, OperandId operand) {
      try {
        shape = broadcast_shapes(shape, operands_[operand].shape);
      } catch (const Error& error) {
        if (operand < graph_.names().size())
          fail(error.status(), "input ", quote(graph_.names()[operand]), ": ", error.what());
        fail(error.status(), graph_.nodes()[id].place, ": ", error.what(),
             graph_.nodes()[id].kind == Term::Kind::reduce ? "; keepdims=True keeps the axes" : "");
      }
    });
    int64_t elements = 1;
    for (const int64_t length : shape) {
      if (__builtin_mul_overflow(elements, std::max<int64_t>(length, 1), &elements)) {
        fail(TSR_LIMIT_EXCEEDED, "the inputs broadcast to ", shape,
             ", which is more than 2^63 elements");
      }
    }
    return shape;
  }

  PlannedTensor& set_tensor(OperandId operand, const View& layout) {
    PlannedTensor& tensor = tensors_[operand - graph_.names().size()];
    tensor.dtype = layout.dtype;
    tensor.shape.refer_to(arena_.copy(layout.shape));
    tensor.strides.refer_to(arena_.copy(layout.strides));
    operands_[operand] = tensor.at(nullptr);
    return tensor;
  }

  void set_temporary(OperandId operand, const View& layout) {
    set_tensor(operand, layout).is_temporary = true;
  }

  void set_result(size_t index, DType dtype, Extents shape) {
    const OperandId operand = graph_.result_operand(index);
    if (arguments_.results.empty())
      return static_cast<void>(set_tensor(operand, row_major(dtype, shape)));
    const Tensor& given = *arguments_.results[index];
    try {
      given.require_writable(shape);
      require_castable(dtype, given.dtype);
    } catch (const Error& error) {
      if (graph_.results().size() == 1) throw;
      fail(error.status(), "results[", index, "]: ", error.what());
    }
    set_tensor(operand, given);
  }

  Stage& add_stage(Stage::Kind kind, int64_t elements) {
    if (elements >= most_elements_) plan_.dominant = stage_count_;
    most_elements_ = std::max(most_elements_, elements);
    Stage& stage = stages_[stage_count_++];
    stage.kind = kind;
    return stage;
  }

  Stage& add_pass(Stage::Kind kind, const Targets& targets) {
    const int64_t elements = operands_[targets[0].operand].size();
    Stage& stage = add_stage(kind, elements);
    stage.target = targets[0].operand;
    if (elements == 0) return stage;
    SmallVector<NodeId, kMostResults> roots;
    for (const Target& target : targets) roots.push_back(target.node);
    const NodeSet nodes = graph_.pass_for(roots, targets[0].operand);
    const std::span<BlockPlan> pass = arena_.take<BlockPlan>(1);
    pass[0].plan(arena_, {arguments_.isa, graph_, types_, operands_, targets, nodes});
    stage.passes.refer_to(pass);
    return stage;
  }

  // The layout that a reduction's values would have one step at a time. But a program that only
  // reduces follows its first input that has an element for each, which is the best to read.
  Layout layout_for_reducing(NodeId root, bool is_result) const {
    Layout values = row_major(types_[root].dtype, shape_of(root));
    if (!is_result || graph_.kept().size() > 1) return values;
    const View* leader = nullptr;
    for_each_source(root, Graph::kNowhere, [&](NodeId /*id*/, OperandId operand) {
      const View& input = operands_[operand];
      if (leader == nullptr && input.size() == View(values).size()) leader = &input;
    });
    if (leader == nullptr || leader->size() == 0) return values;
    LoopPlan loops(values.shape);
    loops.sort(*leader, true);
    int64_t stride = 1;
    for (const Loop& loop : loops) {
      values.strides[values.shape.size() - 1 - loop.axes_after] = stride;
      stride *= loop.length;
    }
    return values;
  }

  void add_reduction(NodeId id, bool is_result) {
    const NodeId root = graph_.nodes()[id].operands[0];
    OperandId source = graph_.operand_of(root);
    bool is_computed = false;
    if (source == Graph::kNowhere) {
      source = next_operand_++;
      const Layout layout = layout_for_reducing(root, is_result);
      const View values = layout;
      is_computed = values.size() * values.element_size() > kMostWrittenBytes;
      if (is_computed) {
        set_tensor(source, values);
      } else {
        set_temporary(source, values);
        add_pass(Stage::Kind::write, Targets{{root, source}});
      }
    }
    Stage& stage = is_computed ? add_pass(Stage::Kind::reduce, Targets{{root, source}})
                               : add_stage(Stage::Kind::reduce, operands_[source].size());
    stage.node = id;
    stage.source = source;
    stage.target = is_result ? graph_.result_operand(0) : graph_.operand_of(id);
    const Dims shape = reduced_shape(id, operands_[source]);
    if (is_result) return set_result(0, types_[id].dtype, shape);
    set_temporary(stage.target, row_major(types_[id].dtype, shape));
  }

  Dims reduced_shape(NodeId id, const View& values) const {
    const ReductionCall& call = graph_.reduction_of(id);
    try {
      return Dims(ReducedShape(values, call.axis_list(), call.flags).shape());
    } catch (const Error& error) {
      fail(error.status(), graph_.nodes()[id].place, ": ", error.what());
    }
  }

  // Results of one shape share a pass. Only the largest pass writes to its results, and it comes
  // last, so that every input is read before any is overwritten.
  void add_results() {
    const std::span<const NodeId> roots = graph_.results();
    const auto result = [&](size_t index) { return operands_[graph_.result_operand(index)]; };
    // A copy that casts could run out of memory after other results have been written.
    const auto is_kept = [&](size_t index) {
      const OperandId operand = graph_.operand_of(roots[index]);
      return operand != Graph::kNowhere && operand >= graph_.names().size() &&
             operands_[operand].dtype == result(index).dtype;
    };
    size_t largest = 0;
    for (size_t i = 0; i < roots.size(); ++i) {
      set_result(i, types_[roots[i]].dtype, shape_of(roots[i]));
      if (result(i).size() > result(largest).size()) largest = i;
    }
    // Where each result is until the end.
    SmallVector<OperandId, kMostResults> places(roots.size(), Graph::kNowhere);
    const auto add_group = [&](size_t like, bool is_last) {
      Targets targets;
      for (size_t i = 0; i < roots.size(); ++i) {
        if (!same_extents(result(i).shape, result(like).shape)) continue;
        places[i] = is_last      ? graph_.result_operand(i)
                    : is_kept(i) ? graph_.operand_of(roots[i])
                                 : next_operand_++;
        if (!is_last && is_kept(i)) continue;
        if (!is_last) set_temporary(places[i], row_major(result(i).dtype, result(i).shape));
        targets.push_back({roots[i], places[i]});
      }
      if (!targets.empty()) add_pass(Stage::Kind::write, targets);
    };
    for (size_t i = 0; i < roots.size(); ++i) {
      if (places[i] == Graph::kNowhere && !same_extents(result(i).shape, result(largest).shape))
        add_group(i, false);
    }
    add_group(largest, true);
    for (size_t i = 0; i < roots.size(); ++i) {
      if (places[i] == graph_.result_operand(i)) continue;
      Stage& stage = add_stage(Stage::Kind::copy, 0);
      stage.source = places[i];
      stage.target = graph_.result_operand(i);
    }
  }

  Arena& arena_;
  const Graph& graph_;
  const Arguments& arguments_;
  std::span<View> operands_;
  Plan& plan_;
  std::span<Typed> types_;
  std::span<PlannedTensor> tensors_;
  std::span<Stage> stages_;
  size_t stage_count_ = 0;
  OperandId next_operand_;
  int64_t most_elements_ = 0;
};

}  // namespace

size_t most_operands(const Graph& graph) { return graph.names().size() + most_stages(graph); }

size_t usual_plan_bytes(const Graph& graph) { return plan_bytes(graph, 4, 2); }

size_t most_plan_bytes(const Graph& graph) { return plan_bytes(graph, kMaxRank, 1); }

Plan& make_plan(Arena& arena, const Graph& graph, const Arguments& arguments,
                std::span<View> operands) {
  return Planner(arena, graph, arguments, operands).plan();
}

}  // namespace tensor::fusion
