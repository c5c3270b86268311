#include "fusion/graph.h"

#include <algorithm>

#include "fusion/parser.h"
#include "kernels/operations.h"

namespace tensor::fusion {
namespace {

using Kind = Term::Kind;

// In additions: about what writing a value to memory and reading it back costs.
constexpr int kWorthKeeping = 3;

int cost_of(const Term& term) {
  if (term.kind != Kind::unary && term.kind != Kind::binary) return 1;
  // Most powers are squares.
  if (term.code == TSR_POW) return 1;
  return std::ranges::find(kernels::kOperations, term.code, &kernels::Operation::code)->cost;
}

// What each node costs from the values in memory, up to kWorthKeeping; -1 if literals decide it.
SmallVector<int8_t, kMostNodes> costs_of(std::span<const Node> nodes) {
  SmallVector<int8_t, kMostNodes> costs;
  for (const Node& node : nodes) {
    int cost = -1;
    for (const NodeId input : node.inputs()) {
      if (costs[input] >= 0) cost = (cost < 0 ? cost_of(node) : cost) + costs[input];
    }
    if (node.kind == Kind::input || node.kind == Kind::reduce) cost = 0;
    costs.push_back(static_cast<int8_t>(std::min(cost, kWorthKeeping)));
  }
  return costs;
}

}  // namespace

Graph::Graph(Heap& heap, const char* source, std::span<const char* const> names)
    : expression_(parse(heap, source, names)),
      names_(HeapAllocator<HeapString>(heap)),
      operands_(nodes().size(), kNowhere, HeapAllocator<OperandId>(heap)) {
  names_.reserve(names.size());
  for (const char* name : names) names_.emplace_back(name, HeapAllocator<char>(heap));
  live_ = pass_for(results());
  choose_kept();
  for (size_t id = 0; id < nodes().size(); ++id) {
    if (!live_[id] || nodes()[id].kind != Kind::input) continue;
    operands_[id] = static_cast<OperandId>(nodes()[id].code);
    live_inputs_.push_back(operands_[id]);
  }
}

void Graph::choose_kept() {
  // The pass that needs each node goes by the node that it makes.
  constexpr NodeId kNone = kMostNodes;
  constexpr NodeId kLast = kMostNodes + 1;
  constexpr NodeId kSeveral = kMostNodes + 2;
  SmallVector<NodeId, kMostNodes> passes(nodes().size(), kNone);
  const SmallVector<int8_t, kMostNodes> costs = costs_of(nodes());
  for (const NodeId result : results()) passes[result] = kLast;
  for (auto id = static_cast<NodeId>(nodes().size()); id-- > 0;) {
    const Node& node = nodes()[id];
    NodeId pass = passes[id];
    if (pass == kNone) continue;
    if (node.kind == Kind::reduce || (pass == kSeveral && costs[id] == kWorthKeeping)) {
      if (kept_.size() == kMostKept) {
        fail(TSR_LIMIT_EXCEEDED, node.place, ": more than ", kMostKept,
             " reductions and values that they share");
      }
      kept_.insert(0, id);
      pass = id;
    }
    for (const NodeId input : node.inputs())
      passes[input] = passes[input] == kNone || passes[input] == pass ? pass : kSeveral;
  }
  for (size_t i = 0; i < kept_.size(); ++i)
    operands_[kept_[i]] = result_operand(results().size() + i);
}

NodeSet Graph::pass_for(std::span<const NodeId> roots, OperandId making) const {
  NodeSet needed;
  for (const NodeId root : roots) needed[root] = true;
  for (size_t id = nodes().size(); id-- > 0;) {
    if (!needed[id] || (operands_[id] != kNowhere && operands_[id] != making)) continue;
    for (const NodeId input : nodes()[id].inputs()) needed[input] = true;
  }
  return needed;
}

}  // namespace tensor::fusion
