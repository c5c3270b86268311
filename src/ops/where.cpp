#include "ops/elementwise.h"

#include <array>
#include <optional>
#include <span>

#include "ops/copy.h"

namespace tensor {
namespace {

using kernels::kMaxMapInputs;

// The operands that are present, as the recipe takes them.
class Inputs {
 public:
  Inputs(const ResolvedMap& map, const std::array<const Tensor*, kMaxMapInputs>& operands)
      : recipe_(map.recipe) {
    for (const Tensor* operand : operands) {
      if (operand == nullptr) continue;
      views_[count_] = map.input(count_, *operand);
      shape_ = broadcast_shapes(shape_, operand->shape);
      ++count_;
    }
  }

  Ref<Tensor> evaluate(Context& context) const {
    Ref<Tensor> result = Tensor::empty(context.heap(), recipe_.rounds_to, shape_);
    run(context, {&views_[0], &views_[1], &views_[2]}, *result);
    return result;
  }

  void evaluate_into(Context& context, Tensor& result) const {
    require_map_result(result, shape_, recipe_);
    std::array<std::optional<SafeOperand>, kMaxMapInputs> safe;
    Pointers inputs{};
    for (size_t i = 0; i < count_; ++i) {
      inputs[i] = &*safe[i].emplace(context, views_[i], result, SafeOperand::InPlace::safe);
    }
    run(context, inputs, result);
  }

 private:
  using Pointers = std::array<const View*, kMaxMapInputs>;

  void run(Context& context, const Pointers& inputs, const View& result) const {
    map_elements(context, recipe_, std::span(inputs).first(count_), result);
  }

  const MapRecipe& recipe_;
  std::array<View, kMaxMapInputs> views_;
  size_t count_ = 0;
  Dims shape_;
};

ResolvedMap plan_where(Isa isa, const Tensor& condition, const Tensor& a, const Tensor& b) {
  return resolve_where(isa, operand_of(condition), operand_of(a), operand_of(b));
}

ResolvedMap plan_clip(Isa isa, const Tensor& x, const Tensor* low, const Tensor* high) {
  const auto bound = [](const Tensor* given) {
    return given != nullptr ? std::optional(operand_of(*given)) : std::nullopt;
  };
  return resolve_clip(isa, operand_of(x), bound(low), bound(high));
}

}  // namespace

Ref<Tensor> where(Context& context, const Tensor& condition, const Tensor& a, const Tensor& b) {
  const ResolvedMap map = plan_where(context.isa(), condition, a, b);
  return Inputs(map, {&condition, &a, &b}).evaluate(context);
}

void where_into(Context& context, const Tensor& condition, const Tensor& a, const Tensor& b,
                Tensor& result) {
  const ResolvedMap map = plan_where(context.isa(), condition, a, b);
  Inputs(map, {&condition, &a, &b}).evaluate_into(context, result);
}

Ref<Tensor> clip(Context& context, const Tensor& x, const Tensor* low, const Tensor* high) {
  const ResolvedMap map = plan_clip(context.isa(), x, low, high);
  return Inputs(map, {&x, low, high}).evaluate(context);
}

void clip_into(Context& context, const Tensor& x, const Tensor* low, const Tensor* high,
               Tensor& result) {
  const ResolvedMap map = plan_clip(context.isa(), x, low, high);
  Inputs(map, {&x, low, high}).evaluate_into(context, result);
}

}  // namespace tensor
