#pragma once

#include <tensor.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/small_vector.h"
#include "core/layout.h"
#include "runtime/owned.h"

namespace tensor::fusion {

// Far beyond any written formula, and low enough that a run's plan and buffers stay small.
inline constexpr size_t kMostBytes = 65536;
inline constexpr size_t kMostNesting = 200;
inline constexpr size_t kMostNodes = 1000;
inline constexpr size_t kMostInputs = 64;
inline constexpr size_t kMostResults = 64;
inline constexpr size_t kMostKept = 64;

// Both count from 1, and columns count characters.
struct Place {
  uint32_t line = 1;
  uint32_t column = 1;
};

inline void append(std::string& text, Place place) {
  if (place.line > 1) text += concatenate("line ", place.line, ", ");
  text += concatenate("column ", place.column);
}

using NodeId = uint16_t;

// What a node computes. Two nodes never have equal terms.
struct Term {
  enum class Kind : uint8_t { input, number, unary, binary, where, clip, real, imag, cast, reduce };
  // The bounds of a clip that are None, and so no operands.
  static constexpr int32_t kNoLow = 1;
  static constexpr int32_t kNoHigh = 2;

  Kind kind;
  // An operator keeps numbers numbers, as in Python; a function makes them tensors, as in NumPy.
  bool is_operator = false;
  // The index of an input or a reduction, the dtype of a number or a cast, the operation, or clip's
  // Nones.
  int32_t code = 0;
  std::array<NodeId, 3> operands{};
  std::array<uint64_t, 2> number{};

  size_t nones() const {
    return kind == Kind::clip ? std::popcount(static_cast<uint32_t>(code)) : 0;
  }
  size_t arity() const {
    if (kind == Kind::input || kind == Kind::number) return 0;
    if (kind == Kind::where || kind == Kind::clip) return 3 - nones();
    return kind == Kind::binary ? 2 : 1;
  }

  std::span<const NodeId> inputs() const { return {operands.data(), arity()}; }

  bool operator==(const Term&) const = default;
};

struct Node : Term {
  Place place;
};

struct ReductionCall {
  tsr_reduce_op op;
  std::optional<SmallVector<int32_t, kMaxRank>> axes;
  uint32_t flags = 0;

  AxisList axis_list() const { return axes ? AxisList(*axes) : std::nullopt; }

  bool operator==(const ReductionCall& other) const {
    return op == other.op && flags == other.flags && axes.has_value() == other.axes.has_value() &&
           (!axes || std::ranges::equal(*axes, *other.axes));
  }
};

// Operands come before their users. A local name is only another way to reach a node.
struct Expression {
  explicit Expression(Heap& heap)
      : nodes(HeapAllocator<Node>(heap)),
        reductions(HeapAllocator<ReductionCall>(heap)),
        results(HeapAllocator<NodeId>(heap)) {}

  HeapVector<Node> nodes;
  HeapVector<ReductionCall> reductions;
  HeapVector<NodeId> results;
};

}  // namespace tensor::fusion
