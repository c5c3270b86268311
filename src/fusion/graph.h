#pragma once

// What follows from a program's text alone: which values are kept in memory between passes.

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>

#include "fusion/expression.h"

namespace tensor::fusion {

using NodeSet = std::bitset<kMostNodes>;

// A run numbers its tensors: the inputs, the results, the kept values, and then any it adds.
using OperandId = uint16_t;

// Each kept value and each result may need one more.
using OperandSet = std::bitset<kMostInputs + 2 * (kMostKept + kMostResults)>;

class Graph {
 public:
  static constexpr OperandId kNowhere = UINT16_MAX;

  // Throws as `parse` does.
  Graph(Heap& heap, const char* source, std::span<const char* const> names);

  std::span<const Node> nodes() const { return expression_.nodes; }
  std::span<const NodeId> results() const { return expression_.results; }
  const ReductionCall& reduction_of(NodeId id) const {
    return expression_.reductions[nodes()[id].code];
  }
  std::span<const HeapString> names() const { return names_; }

  // Whether some result needs it. Other nodes have no effect.
  bool is_live(NodeId id) const { return live_[id]; }
  std::span<const OperandId> live_inputs() const { return live_inputs_; }

  // The reductions, and the values that several passes need and that are too costly to repeat.
  std::span<const NodeId> kept() const { return kept_; }

  // Where an input or a kept value is, or else kNowhere.
  OperandId operand_of(NodeId id) const { return operands_[id]; }
  OperandId result_operand(size_t result) const {
    return static_cast<OperandId>(names_.size() + result);
  }

  // What one pass goes through to make the `roots`. It stops at values that are in memory, except
  // the one that it is `making`.
  NodeSet pass_for(std::span<const NodeId> roots, OperandId making = kNowhere) const;

 private:
  void choose_kept();

  Expression expression_;
  HeapVector<HeapString> names_;
  HeapVector<OperandId> operands_;
  SmallVector<NodeId, kMostKept> kept_;
  SmallVector<OperandId, kMostInputs> live_inputs_;
  NodeSet live_;
};

}  // namespace tensor::fusion
