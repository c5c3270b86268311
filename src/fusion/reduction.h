#pragma once

#include <span>

#include "core/tensor.h"
#include "fusion/expression.h"
#include "ops/reduce.h"

namespace tensor::fusion {

// An expression as the input of a reduction, whose planner asks for it one leaf at a time.
class ReducedExpression final : public ComputedInput {
 public:
  ReducedExpression(Context& context, const Expression& expression, std::span<const View> inputs,
                    Tensors originals, Extents shape);

  // The dtype and shape of the values. They are nowhere in memory.
  View values() const { return {nullptr, dtype_, shape_, no_strides_}; }

  bool overlaps(const View& result) const override;
  void reduce(Context& context, const Reducer& reducer, AxisSet axes,
              const View& result) const override;

 private:
  const Expression& expression_;
  std::span<const View> inputs_;
  Tensors originals_;
  Extents shape_;
  Dims no_strides_;
  DType dtype_ = DType::boolean;
};

}  // namespace tensor::fusion
