#pragma once

// One pass of a program as the kernel calls that compute a block, for given dtypes and layouts.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "fusion/arena.h"
#include "fusion/typing.h"
#include "iter/mover.h"
#include "iter/plan.h"
#include "kernels/fusion/machine.h"

namespace tensor::fusion {

using StepId = uint16_t;

// Makes one value, of one dtype: a block, a row or column of one, or a single element.
struct Step {
  enum class Kind : uint8_t {
    constant,
    load,    // brings an operand's elements together, unless they are
    map,     // an elementwise operation or a cast
    spread,  // repeats a row, column or element, or picks one part of complex numbers
    check,   // refuses values that the next kernel has no answer for
    store,   // writes a value to an operand
    merged,  // has become part of another step
  };

  // Where the value is.
  enum class Home : uint8_t { none, types, operand, spill, block, row, column, element };

  std::span<const StepId> inputs() const { return {input_ids.data(), arity}; }
  bool is_single(size_t input) const { return (singles >> input & 1U) != 0; }

  Kind kind;
  DType dtype;
  LoopSet varies = 0;  // the loops along which the value changes
  LoopSet spans = 0;   // the block's loops along which it holds elements
  std::array<StepId, kernels::kMaxMapInputs> input_ids{};
  uint8_t arity = 0;
  uint8_t singles = 0;  // the inputs that have one value for each call of the kernel
  kernels::Opcode opcode = kernels::Opcode::stop;  // unless the machine can do it
  Home home = Home::none;
  bool is_flat = false;  // whether a block of full width takes one call, and not one for each row
  bool imaginary = false;
  OperandId operand = Graph::kNowhere;

  // The latest cast and spread of this value, for its other users; 0 if there is none.
  StepId cast_as = 0;
  StepId spread_as = 0;
  uint16_t uses = 0;

  uint32_t offset = 0;  // in its home; at first, the number of its buffer
  int64_t row_step = 0;
  int64_t operand_row_step = 0;
  int64_t operand_column_step = 0;

  kernels::MapKernel map = nullptr;
  Copier copy{};
  kernels::CopyKernel spread = nullptr;  // if it has a faster way than `copy`
  decltype(MapRecipe::check) check = nullptr;
};

// The loops of a pass, and the two that a block spans.
struct BlockLoops {
  LoopSet spanned() const {
    return (rows.length > 1 ? rows.bit() : 0) | (columns.length > 1 ? columns.bit() : 0);
  }

  Loop rows;
  Loop columns;
  bool transposes = false;  // whether an input is denser down the rows
  // Whether kernels take a row at a time. If not, all their operands are packed blocks.
  bool by_rows = true;
};

// A node to compute, and the operand that takes it.
struct Target {
  NodeId node;
  OperandId operand;
};

// What a pass is planned from.
struct PassRequest {
  Isa isa;
  const Graph& graph;
  std::span<const Typed> types;
  std::span<const View> operands;
  std::span<const Target> targets;
  const NodeSet& nodes;

  // Whether the pass reads the node from memory.
  bool loads(NodeId id) const {
    const OperandId operand = graph.operand_of(id);
    return operand != Graph::kNowhere && operand != targets[0].operand;
  }
};

// Inputs come before their users, and the stores last.
struct StepList {
  std::span<Step> steps;
  double nanoseconds_per_element = 0;
};

// The most steps that a node can need: a cast and a spread for each operand, a check, the kernel,
// and its rounding.
inline size_t most_steps_for(const Term& term) { return 2 * term.arity() + 3; }

// A copy, a cast and the store.
inline constexpr size_t kMostStepsPerTarget = 4;

StepList list_steps(Arena& arena, const PassRequest& request, const LoopPlan& loops,
                    const BlockLoops& block);

}  // namespace tensor::fusion
