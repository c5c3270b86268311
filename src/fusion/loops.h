#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/small_vector.h"
#include "core/layout.h"

namespace tensor::fusion {

// Bit i stands for loop i.
using LoopSet = uint64_t;

// An index or a step for each loop, and for the one of length 1 that follows the last.
using PerLoop = std::array<int64_t, kMaxRank + 1>;

// The loops that all operands of a program share, innermost first. It is what LoopNest is for a
// kernel's few operands, but names each loop by an axis and so holds nothing for any operand.
class Loops {
 public:
  // Follows the order in which `leader` lies in memory. Reduced and kept axes never merge.
  Loops(Extents shape, std::span<const View> inputs, const View& result, const View& leader,
        AxisSet reduced);

  size_t count() const { return loops_.size(); }
  int64_t length(size_t loop) const { return loop < count() ? loops_[loop].length : 1; }
  int64_t size() const { return size_; }
  bool is_reduced(size_t loop) const { return reduced_[loops_[loop].axis]; }

  // In elements.
  int64_t stride(const View& operand, size_t loop) const {
    return loop < count() ? broadcast_stride(operand, loops_[loop].axis, rank_) : 0;
  }

  LoopSet all() const { return (LoopSet{1} << count()) - 1; }
  LoopSet varied_by(const View& operand) const;

 private:
  struct Merged {
    int64_t length;
    size_t axis;  // the innermost of those that it covers
  };

  SmallVector<Merged, kMaxRank> loops_;
  size_t rank_;
  int64_t size_ = 1;
  AxisSet reduced_;
};

// The two loops that a block spans. Either may be the one that follows the last.
struct BlockLoops {
  size_t rows;
  size_t columns;
  bool transposes = false;  // whether an input is denser down the rows
};

// For an elementwise result, whose densest loop is the first.
BlockLoops choose_block_loops(const Loops& loops, std::span<const View> inputs);

}  // namespace tensor::fusion
