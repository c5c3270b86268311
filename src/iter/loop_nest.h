#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/small_vector.h"
#include "core/layout.h"

namespace tensor {

inline constexpr size_t kMaxOperands = 4;

// A number of bytes for each operand.
using Steps = std::array<int64_t, kMaxOperands>;

struct Loop {
  int64_t length;
  Steps steps;
};

// Nested loops over several operands, innermost first. None has length 1.
class LoopNest {
 public:
  LoopNest() {}  // NOLINT(modernize-use-equals-default): as SmallVector's

  // The loops over `chosen` axes of `shape`, which every operand broadcasts to, in row-major order.
  LoopNest(Extents shape, std::span<const View* const> operands, AxisSet chosen = ~AxisSet());

  // Reverses the loops in which the first operand runs backwards. Returns how far that moves each
  // operand's first element.
  Steps flip();

  // Puts the loops in the order in which the first operand lies in memory.
  void sort();

  // Joins neighbours through which every operand steps evenly. This keeps the order of visits.
  void merge();

  // All three.
  Steps simplify();

  // Removes a loop; past the last there is an endless supply of length 1.
  Loop take(size_t index) { return index < loops_.size() ? loops_.take(index) : Loop{1, {}}; }
  void add_outermost(const Loop& loop) { loops_.push_back(loop); }

  std::span<const Loop> loops() const { return loops_; }
  int64_t iterations() const;

 private:
  SmallVector<Loop, kMaxRank> loops_;
};

// A position in a nest that is not empty, as each operand's offset in bytes.
class Cursor {
 public:
  Cursor(const LoopNest& nest, int64_t iteration);

  int64_t offset(size_t operand) const { return offsets_[operand]; }
  int64_t index(size_t loop) const { return indices_[loop]; }

  // After the last position it returns to the first.
  void advance() {
    for (size_t level = 0; level < loops_.size(); ++level) {
      const Loop& loop = loops_[level];
      const bool wraps = indices_[level] + 1 == loop.length;
      const int64_t moves = wraps ? -indices_[level] : 1;
      indices_[level] += moves;
      for (size_t operand = 0; operand < kMaxOperands; ++operand) {
        offsets_[operand] += moves * loop.steps[operand];
      }
      if (!wraps) return;
    }
  }

 private:
  std::span<const Loop> loops_;
  Steps offsets_{};
  std::array<int64_t, kMaxRank> indices_;
};

}  // namespace tensor
