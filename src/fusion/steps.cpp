#include "fusion/steps.h"

#include <algorithm>
#include <limits>

#include "base/machine.h"
#include "kernels/fusion/spread.h"

namespace tensor::fusion {
namespace {

using kernels::Opcode;
using Kind = Step::Kind;
using Home = Step::Home;

static_assert(kMostNodes * (2 * kernels::kMaxMapInputs + 3) + kMostResults * kMostStepsPerTarget <=
              std::numeric_limits<StepId>::max());

Opcode opcode_for(int32_t operation) {
  switch (operation) {
    case TSR_NEGATIVE:
      return Opcode::negative;
    case TSR_ABS:
      return Opcode::abs;
    case TSR_SQRT:
      return Opcode::sqrt;
    case TSR_SQUARE:
      return Opcode::square;
    case TSR_ADD:
      return Opcode::add;
    case TSR_SUBTRACT:
      return Opcode::subtract;
    case TSR_MULTIPLY:
      return Opcode::multiply;
    case TSR_DIVIDE:
      return Opcode::divide;
    case TSR_MAXIMUM:
      return Opcode::maximum;
    case TSR_MINIMUM:
      return Opcode::minimum;
    default:
      return Opcode::stop;
  }
}

class StepWriter {
 public:
  StepWriter(Arena& arena, const PassRequest& request, const LoopPlan& loops,
             const BlockLoops& block)
      : arena_(arena),
        request_(request),
        isa_(request.isa),
        loops_(loops),
        block_(block),
        all_(loops.all()),
        spanned_(block.spanned()) {}

  StepList write() && {
    for (size_t id = 0; id < request_.types.size(); ++id) {
      const bool is_made = request_.nodes[id] && !request_.types[id].is_constant;
      values_.push_back(is_made ? add_node(id) : 0);
    }
    SmallVector<Step, kMostResults> stores;
    for (const Target& target : request_.targets) stores.push_back(store_for(target));
    // The value that was made last may still be in registers.
    std::ranges::sort(stores, std::greater(), &Step::input_ids);
    for (const Step& store : stores) add(store);
    return {steps_, nanoseconds_};
  }

 private:
  StepId add(const Step& step) {
    for (const StepId input : step.inputs()) ++steps_[input].uses;
    arena_.append(steps_, step);
    return static_cast<StepId>(steps_.size() - 1);
  }

  // A step that makes a value of the same extent from this one.
  Step derived(Kind kind, DType dtype, StepId from) const {
    return {kind, dtype, steps_[from].varies, steps_[from].spans, {from}, 1};
  }

  StepId add_node(NodeId id) {
    if (request_.loads(id)) {
      const OperandId operand = request_.graph.operand_of(id);
      return add(access(Kind::load, operand, loops_.moving(request_.operands[operand])));
    }
    const Node& node = request_.graph.nodes()[id];
    const DType dtype = request_.types[id].dtype;
    const StepId first = values_[node.operands[0]];
    if (node.kind == Term::Kind::cast) return cast(first, dtype);
    if (node.kind != Term::Kind::real && node.kind != Term::Kind::imag) return add_operation(id);
    if (steps_[first].dtype == dtype) return first;
    Step part = derived(Kind::spread, dtype, first);
    part.copy = Copier(isa_, size_of(dtype));
    part.imaginary = node.kind == Term::Kind::imag;
    return add(part);
  }

  StepId add_constant(DType dtype, const std::byte* value) {
    const auto* types = reinterpret_cast<const std::byte*>(request_.types.data());
    return add({.kind = Kind::constant,
                .dtype = dtype,
                .home = Home::types,
                .offset = static_cast<uint32_t>(value - types)});
  }

  // A load or a store, which kernels do where the operand lies if they can.
  Step access(Kind kind, OperandId operand, LoopSet varies) {
    const View& x = request_.operands[operand];
    const int64_t size = x.element_size();
    const LoopSet spans = varies & spanned_;
    const int64_t row_step = block_.rows.step(x);
    const bool has_rows = (spans & block_.rows.bit()) != 0;
    const bool is_dense =
        (spans & block_.columns.bit()) == 0
            ? !has_rows || row_step == size
            : block_.columns.step(x) == size &&
                  (!has_rows || block_.by_rows || row_step == block_.columns.length * size);
    if (kind == Kind::load) nanoseconds_ += static_cast<double>(size) * kNanosecondsPerByte / 2;
    return {.kind = kind,
            .dtype = x.dtype,
            .varies = varies,
            .spans = spans,
            .home = is_dense ? Home::operand : Home::none,
            .operand = operand,
            .row_step = row_step,
            .operand_row_step = row_step,
            .operand_column_step = block_.columns.step(x),
            .copy = Copier(isa_, size)};
  }

  Step store_for(const Target& target) {
    const Typed& typed = request_.types[target.node];
    StepId value = typed.is_constant ? add_constant(typed.dtype, typed.value.bytes.data())
                                     : values_[target.node];
    value = cast(value, request_.operands[target.operand].dtype);
    // Another target may be the very input that this one is.
    if (request_.targets.size() > 1 && steps_[value].kind == Kind::load) {
      Step copy = derived(Kind::spread, steps_[value].dtype, value);
      copy.copy = steps_[value].copy;
      value = add(copy);
    }
    Step store = access(Kind::store, target.operand, all_);
    store.input_ids[0] = value;
    store.arity = 1;
    if (store.home == Home::operand && steps_[value].spans == spanned_ &&
        kernels::machine_for(isa_, store.dtype) != nullptr) {
      store.opcode = Opcode::store;
    }
    return store;
  }

  StepId add_operation(NodeId id) {
    const Typed& typed = request_.types[id];
    const MapRecipe& recipe = typed.recipe;
    std::span<const NodeId> operands = request_.graph.nodes()[id].inputs();
    if (recipe.operation == TSR_SQUARE) operands = operands.first(1);
    Step step{Kind::map, recipe.gives};
    for (const NodeId operand : operands) {
      if (!request_.types[operand].is_constant) step.varies |= steps_[values_[operand]].varies;
    }
    step.spans = step.varies & spanned_;
    // The loops along which one call of the kernel runs.
    const LoopSet run = block_.by_rows && (step.spans & block_.columns.bit()) != 0
                            ? block_.columns.bit()
                            : step.spans;
    for (size_t i = 0; i < operands.size(); ++i) {
      const DType takes = recipe.takes_at(i);
      const bool is_constant = request_.types[operands[i]].is_constant;
      const StepId input = is_constant ? add_constant(takes, typed.operands[i].data())
                                       : cast(values_[operands[i]], takes);
      if (recipe.check != nullptr && i + 1 == operands.size() && !is_constant) {
        Step check = derived(Kind::check, takes, input);
        check.check = recipe.check;
        add(check);
      }
      const LoopSet spans = steps_[input].spans;
      const auto variant = static_cast<uint8_t>(step.singles | 1U << i);
      const bool is_single = run != 0 && (spans & run) == 0 && recipe.kernels[variant] != nullptr;
      if (is_single) step.singles = variant;
      step.input_ids[step.arity++] = is_single ? input : spread(input, spans | run);
    }
    step.map = recipe.kernels[step.singles];
    if (kernels::machine_for(isa_, recipe.takes) != nullptr)
      step.opcode = opcode_for(recipe.operation);
    if (step.opcode == Opcode::multiply && step.input_ids[0] == step.input_ids[1]) {
      step.opcode = Opcode::square;
      step.map = kernels::unary_kernels(isa_, TSR_SQUARE, recipe.takes)[0];
      step.arity = 1;
    }
    if (step.varies == all_)
      nanoseconds_ += recipe.nanoseconds_per_byte * static_cast<double>(size_of(recipe.takes)) / 2;
    return cast(add(step), recipe.rounds_to);
  }

  StepId cast(StepId value, DType dtype) {
    Step& source = steps_[value];
    if (source.dtype == dtype) return value;
    if (source.cast_as == 0 || steps_[source.cast_as].dtype != dtype) {
      Step step = derived(Kind::map, dtype, value);
      step.map = kernels::cast_kernel(isa_, source.dtype, dtype);
      source.cast_as = add(step);
    }
    return source.cast_as;
  }

  StepId spread(StepId value, LoopSet spans) {
    Step& source = steps_[value];
    if (source.spans == spans) return value;
    if (source.spread_as == 0 || steps_[source.spread_as].spans != spans) {
      Step step = derived(Kind::spread, source.dtype, value);
      step.spans = spans;
      step.copy = Copier(isa_, size_of(source.dtype));
      if (!block_.by_rows && source.spans != 0)
        step.spread = kernels::spread_kernel(isa_, size_of(step.dtype), block_.columns.length);
      source.spread_as = add(step);
    }
    return source.spread_as;
  }

  Arena& arena_;
  const PassRequest& request_;
  Isa isa_;
  const LoopPlan& loops_;
  const BlockLoops& block_;
  LoopSet all_;
  LoopSet spanned_;
  std::span<Step> steps_;
  SmallVector<StepId, kMostNodes> values_;
  double nanoseconds_ = 0;
};

}  // namespace

StepList list_steps(Arena& arena, const PassRequest& request, const LoopPlan& loops,
                    const BlockLoops& block) {
  return StepWriter(arena, request, loops, block).write();
}

}  // namespace tensor::fusion
