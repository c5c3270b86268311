#pragma once

// An expression as the kernel calls that compute one block, for the inputs of one run.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "fusion/constant.h"
#include "fusion/expression.h"
#include "iter/mover.h"
#include "iter/plan.h"
#include "runtime/context.h"
#include "runtime/scratch.h"

namespace tensor::fusion {

using StepId = uint16_t;

// Makes one value, of one dtype: a block, a row or column of one, or a single element.
struct Step {
  enum class Kind : uint8_t {
    constant,
    load,    // brings an input's elements together, unless they are
    map,     // calls an elementwise or cast kernel
    spread,  // repeats a row, column or element, or picks one part of complex numbers
    check,   // refuses values that the next kernel has no answer for
  };

  Kind kind;
  DType dtype;
  LoopSet varies = 0;  // the loops along which the value changes
  LoopSet spans = 0;   // the block's loops along which it holds elements
  SmallVector<StepId, kernels::kMaxMapInputs> inputs;

  Constant constant;
  kernels::MapKernel map = nullptr;
  Copier copy{};
  decltype(MapRecipe::check) check = nullptr;
  const View* source = nullptr;
  int64_t part_offset = 0;

  // The latest cast and spread of this value, for its other users; 0 if there is none.
  StepId cast_as = 0;
  StepId spread_as = 0;
  StepId last_user = 0;
  uint16_t buffer = 0;
};

class StepList {
 public:
  // `spanned` holds the loops along which a block has more than one element. Refuses dtypes and
  // numbers as the operations do one by one.
  StepList(Context& context, const Expression& expression, std::span<const View> inputs,
           Tensors originals, const LoopPlan& loops, LoopSet spanned);

  // Of the expression, until `finish` is called.
  DType dtype() const { return steps_[answer_].dtype; }

  // Ends with a cast to `dtype`, and gives each step a buffer.
  void finish(DType dtype);

  std::span<const Step> all() const { return {steps_, count_}; }
  StepId answer() const { return answer_; }
  size_t buffers() const { return buffers_; }
  int64_t widest_element() const { return widest_; }
  double nanoseconds_per_element() const { return nanoseconds_; }

 private:
  StepId add(const Step& step);
  StepId add_constant(const Constant& constant);
  StepId add_input(const View& input, bool is_number);
  StepId add_part(StepId whole, bool imaginary);
  StepId add_operation(const Term& term, std::span<const StepId> operands);
  StepId cast(StepId value, DType dtype);
  StepId spread(StepId value, LoopSet spans);
  void assign_buffers();

  Isa isa_;
  const LoopPlan& loops_;
  LoopSet all_;
  LoopSet spanned_;
  Scratch memory_;
  Step* steps_;
  size_t count_ = 0;
  StepId answer_ = 0;
  size_t buffers_ = 0;
  int64_t widest_ = 1;
  double nanoseconds_ = 0;
};

}  // namespace tensor::fusion
