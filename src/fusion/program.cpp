#include "fusion/program.h"

#include <algorithm>
#include <array>

#include "base/quote.h"
#include "core/overlap.h"
#include "core/promotion.h"
#include "fusion/blocks.h"
#include "fusion/parser.h"
#include "fusion/reduction.h"
#include "ops/copy.h"
#include "ops/reduce.h"

namespace tensor {
namespace {

using namespace fusion;

// An expression without a reduction, planned for a result with the strides of `layout`.
class Elementwise {
 public:
  Elementwise(Context& context, const Expression& expression, std::span<const View> inputs,
              Tensors originals, const View& layout)
      : loops_(plan_loops(layout.shape, inputs, layout, layout)),
        block_(choose_block_loops(loops_, inputs)),
        steps_(context, expression, inputs, originals, loops_, block_.spanned()) {}

  DType dtype() const { return steps_.dtype(); }

  void write(Context& context, const View& result) {
    if (result.size() == 0) return;
    steps_.finish(result.dtype);
    const BlockPlan plan(context.isa(), loops_, block_, steps_);
    plan.check(context);
    plan.write(context, result);
  }

 private:
  LoopPlan loops_;
  BlockLoops block_;
  StepList steps_;
};

}  // namespace

Program::Program(Heap& heap, const char* source, std::span<const char* const> names)
    : expression_(parse(heap, source, names)), names_(HeapAllocator<HeapString>(heap)) {
  names_.reserve(names.size());
  for (const char* name : names) names_.emplace_back(name, HeapAllocator<char>(heap));
  for (const Node& node : expression_.nodes) {
    if (node.kind == Term::Kind::input) used_[node.code] = true;
  }
}

Ref<Tensor> Program::run(Context& context, Tensors inputs) const {
  const Views views = views_of(inputs);
  const Dims shape = common_shape(views);
  if (const auto& outer = expression_.reduction) {
    const ReducedExpression input(context, expression_, views, inputs, shape);
    return reduce(context, outer->op, input.values(), outer->axis_list(), outer->flags, &input);
  }
  Elementwise elementwise(context, expression_, views, inputs,
                          Layout::row_major(nullptr, DType::uint8, shape));
  Ref<Tensor> result = Tensor::empty(context.heap(), elementwise.dtype(), shape);
  elementwise.write(context, *result);
  return result;
}

void Program::run_into(Context& context, Tensors inputs, Tensor& result) const {
  Views views = views_of(inputs);
  const Dims shape = common_shape(views);
  if (const auto& outer = expression_.reduction) {
    const ReducedExpression input(context, expression_, views, inputs, shape);
    return reduce_into(context, outer->op, input.values(), outer->axis_list(), outer->flags, result,
                       &input);
  }
  result.require_writable(shape);
  std::array<Ref<Tensor>, kMostInputs> snapshots;
  for (size_t i = 0; i < views.size(); ++i) {
    if (!may_overlap(views[i], result) || aliases_exactly(views[i], result)) continue;
    const Unreported light_pass(context);
    snapshots[i] = snapshot(context, views[i], views[i].dtype);
    views[i] = *snapshots[i];
  }
  Elementwise elementwise(context, expression_, views, inputs, result);
  require_castable(elementwise.dtype(), result.dtype);
  elementwise.write(context, result);
}

Program::Views Program::views_of(Tensors inputs) const {
  if (inputs.size() != names_.size()) {
    fail(TSR_INVALID_ARGUMENT, "the program has ", names_.size(), " names, but ", inputs.size(),
         " inputs were given");
  }
  Views views;
  for (size_t i = 0; i < inputs.size(); ++i) {
    views.push_back(used_[i] ? View(*inputs[i]) : View{nullptr, DType::boolean, {}, {}});
  }
  return views;
}

Dims Program::common_shape(const Views& inputs) const {
  Dims shape;
  for (size_t i = 0; i < inputs.size(); ++i) {
    try {
      shape = broadcast_shapes(shape, inputs[i].shape);
    } catch (const Error& error) {
      fail(error.status(), "input ", quote(names_[i]), ": ", error.what());
    }
  }
  int64_t elements = 1;
  for (const int64_t length : shape) {
    if (__builtin_mul_overflow(elements, std::max<int64_t>(length, 1), &elements)) {
      fail(TSR_LIMIT_EXCEEDED, "the inputs broadcast to ", shape,
           ", which is more than 2^63 elements");
    }
  }
  return shape;
}

}  // namespace tensor
