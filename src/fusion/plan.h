#pragma once

// All that a run works out from the dtypes and layouts of its inputs and results.

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/tensor.h"
#include "fusion/blocks.h"

namespace tensor::fusion {

// The tensors of a run. There are no results if it is to make them.
struct Arguments {
  Isa isa;
  Tensors inputs;
  Tensors results;
};

// A result, or a value that lives in the run's own memory.
struct PlannedTensor {
  View at(std::byte* data) const {
    return {data, dtype, {shape.data(), shape.size()}, {strides.data(), strides.size()}};
  }

  DType dtype = DType::boolean;
  bool is_temporary = false;  // if not, it is a result or has no memory
  Array<int64_t> shape;
  Array<int64_t> strides;
};

struct Stage {
  enum class Kind : uint8_t {
    write,   // runs the pass
    reduce,  // reduces the source, which the pass computes if there is one
    copy,
  };

  const BlockPlan* pass() const { return passes.size() != 0 ? passes.data() : nullptr; }

  Kind kind = Kind::write;
  NodeId node = 0;  // of a reduction
  OperandId source = 0;
  OperandId target = 0;
  Array<BlockPlan> passes;  // at most one
};

// Of the first axis: see slices.h.
struct Slicing {
  int64_t length = 0;  // 0 if it cannot be sliced
  int64_t thinnest = 1;
  int64_t layer_bytes = 0;  // for each index, in the largest operand
  OperandSet operands;      // those that have the axis
};

// Stands at the start of its arena. Stages write to results only once all else is computed: one
// pass or reduction, and then copies.
struct Plan {
  Array<int64_t> key;  // what it was made for
  Array<Typed> types;
  Array<PlannedTensor> tensors;  // the operands that follow the inputs
  Array<Stage> stages;
  Slicing slicing;
  size_t dominant = 0;       // the stage that reports progress
  bool has_numbers = false;  // whether the types hold values of inputs
};

// Of a run, and of a plan with the usual and the greatest number of steps.
size_t most_operands(const Graph& graph);
size_t usual_plan_bytes(const Graph& graph);
size_t most_plan_bytes(const Graph& graph);

// Checks all but the results' overlap and writability. `operands` starts with the inputs.
Plan& make_plan(Arena& arena, const Graph& graph, const Arguments& arguments,
                std::span<View> operands);

}  // namespace tensor::fusion
