#include "fusion/steps.h"

#include <algorithm>
#include <limits>
#include <new>

#include "base/machine.h"

namespace tensor::fusion {
namespace {

using Kind = Step::Kind;

// A cast and a spread for each operand, a check, the kernel, and its rounding.
constexpr size_t kMostStepsPerNode = 2 * kernels::kMaxMapInputs + 3;
static_assert((kMostNodes + 1) * kMostStepsPerNode <= std::numeric_limits<StepId>::max());

}  // namespace

StepList::StepList(Context& context, const Expression& expression, std::span<const View> inputs,
                   Tensors originals, const LoopPlan& loops, LoopSet spanned)
    : isa_(context.isa()),
      loops_(loops),
      all_(loops.all()),
      spanned_(spanned),
      memory_(context.heap(), (expression.nodes.size() + 1) * kMostStepsPerNode * sizeof(Step)),
      steps_(memory_.of<Step>()) {
  SmallVector<StepId, kMostNodes> values;
  for (const Node& node : expression.nodes) {
    SmallVector<StepId, kernels::kMaxMapInputs> operands;
    for (size_t i = 0; i < node.arity(); ++i) operands.push_back(values[node.operands[i]]);
    try {
      if (node.kind == Term::Kind::input) {
        answer_ = add_input(inputs[node.code], originals[node.code]->is_number());
      } else if (node.kind == Term::Kind::number) {
        answer_ = add_constant({static_cast<DType>(node.code), node.number.data(), true});
      } else if (node.kind == Term::Kind::real || node.kind == Term::Kind::imag) {
        answer_ = add_part(operands[0], node.kind == Term::Kind::imag);
      } else {
        answer_ = add_operation(node, operands);
      }
    } catch (const Error& error) {
      const bool may_mean_power = node.is_operator && node.code == TSR_BITWISE_XOR &&
                                  error.status() == TSR_UNSUPPORTED_DTYPE;
      fail(error.status(), node.place, ": ", error.what(),
           may_mean_power ? "; a power is written **" : "");
    }
    values.push_back(answer_);
  }
}

void StepList::finish(DType dtype) {
  answer_ = cast(answer_, dtype);
  assign_buffers();
}

StepId StepList::add(const Step& step) {
  const auto id = static_cast<StepId>(count_++);
  new (steps_ + id) Step(step);
  for (const StepId input : step.inputs) steps_[input].last_user = id;
  if (step.spans != 0) widest_ = std::max(widest_, size_of(step.dtype));
  return id;
}

StepId StepList::add_constant(const Constant& constant) {
  return add({.kind = Kind::constant, .dtype = constant.dtype, .constant = constant});
}

StepId StepList::add_input(const View& input, bool is_number) {
  const LoopSet varies = loops_.moving(input);
  if (varies == 0 && input.size() > 0) return add_constant({input.dtype, input.data, is_number});
  nanoseconds_ += static_cast<double>(input.element_size()) * kNanosecondsPerByte / 2;
  return add({.kind = Kind::load,
              .dtype = input.dtype,
              .varies = varies,
              .spans = varies & spanned_,
              .copy = Copier(isa_, input.element_size()),
              .source = &input});
}

StepId StepList::add_part(StepId whole, bool imaginary) {
  const Step& source = steps_[whole];
  const DType dtype = component_of(source.dtype);
  const int64_t offset = imaginary ? size_of(dtype) : 0;
  if (!is_complex(source.dtype)) {
    return imaginary ? add_constant({dtype, Constant().bytes.data(), source.constant.is_number})
                     : whole;
  }
  if (source.kind == Kind::constant) {
    return add_constant({dtype, source.constant.bytes.data() + offset, source.constant.is_number});
  }
  return add({.kind = Kind::spread,
              .dtype = dtype,
              .varies = source.varies,
              .spans = source.spans,
              .inputs = {whole},
              .copy = Copier(isa_, size_of(dtype)),
              .part_offset = offset});
}

StepId StepList::add_operation(const Term& term, std::span<const StepId> operands) {
  SmallVector<Constant, kernels::kMaxMapInputs> constants;
  SmallVector<MapOperand, kernels::kMaxMapInputs> kinds;
  LoopSet varies = 0;
  for (const StepId id : operands) {
    const Step& operand = steps_[id];
    const bool is_constant = operand.kind == Kind::constant;
    if (is_constant) constants.push_back(operand.constant);
    kinds.push_back(is_constant ? operand.constant.operand() : MapOperand{operand.dtype});
    varies |= operand.varies;
  }
  if (constants.size() == operands.size()) return add_constant(fold(isa_, term, constants));

  const ResolvedMap map = resolve(isa_, term, kinds);
  const MapRecipe& recipe = map.recipe;
  Step step{Kind::map, recipe.gives, varies, varies & spanned_};
  size_t singles = 0;
  for (size_t i = 0; i < operands.size(); ++i) {
    const DType takes = recipe.takes_at(i);
    const StepId input = kinds[i].number != nullptr
                             ? add_constant({takes, map.number(i).data, false})
                             : cast(operands[i], takes);
    if (recipe.check != nullptr && i + 1 == operands.size()) {
      Step& last = steps_[input];
      if (last.kind == Kind::constant) {
        recipe.check(isa_, {last.constant.bytes.data(), takes, {}, {}});
      } else {
        add({Kind::check, takes, last.varies, last.spans, {input}, {}, {}, {}, recipe.check});
      }
    }
    const size_t variant = singles | size_t{1} << i;
    const bool is_single =
        step.spans != 0 && steps_[input].spans == 0 && recipe.kernels[variant] != nullptr;
    if (is_single) singles = variant;
    step.inputs.push_back(is_single ? input : spread(input, step.spans));
  }
  step.map = recipe.kernels[singles];
  if (step.varies == all_) {
    nanoseconds_ += recipe.nanoseconds_per_byte * static_cast<double>(size_of(recipe.takes)) / 2;
  }
  return cast(add(step), recipe.rounds_to);
}

StepId StepList::cast(StepId value, DType dtype) {
  Step& source = steps_[value];
  if (source.dtype == dtype) return value;
  if (source.kind == Kind::constant) return add_constant(source.constant.as(isa_, dtype));
  if (source.cast_as == 0 || steps_[source.cast_as].dtype != dtype) {
    source.cast_as = add({.kind = Kind::map,
                          .dtype = dtype,
                          .varies = source.varies,
                          .spans = source.spans,
                          .inputs = {value},
                          .map = kernels::cast_kernel(isa_, source.dtype, dtype)});
  }
  return source.cast_as;
}

StepId StepList::spread(StepId value, LoopSet spans) {
  Step& source = steps_[value];
  if (source.spans == spans) return value;
  if (source.spread_as == 0 || steps_[source.spread_as].spans != spans) {
    source.spread_as = add({.kind = Kind::spread,
                            .dtype = source.dtype,
                            .varies = source.varies,
                            .spans = spans,
                            .inputs = {value},
                            .copy = Copier(isa_, size_of(source.dtype))});
  }
  return source.spread_as;
}

// A value that changes with every block gives its buffer up after its last use. Any other keeps
// its own, because later blocks may skip its step. A single element needs none.
void StepList::assign_buffers() {
  SmallVector<uint16_t, kernels::kMaxMapInputs * kMostNodes> unused;
  for (size_t id = 0; id < count_; ++id) {
    Step& step = steps_[id];
    const auto is_passing = [&](const Step& value) {
      return value.spans != 0 && value.varies == all_;
    };
    if (step.kind == Kind::check) continue;
    if (is_passing(step) && !unused.empty()) {
      step.buffer = unused.take(unused.size() - 1);
    } else if (step.spans != 0) {
      step.buffer = static_cast<uint16_t>(buffers_++);
    }
    for (const StepId input : step.inputs) {
      Step& source = steps_[input];
      if (source.last_user != id || input == answer_ || !is_passing(source)) continue;
      unused.push_back(source.buffer);
      source.last_user = 0;
    }
  }
}

}  // namespace tensor::fusion
