#pragma once

// Runs a program's steps on one block after another, with every temporary in cache.

#include <cstddef>
#include <cstdint>
#include <span>

#include "fusion/loops.h"
#include "fusion/steps.h"
#include "iter/staging.h"
#include "kernels/copy.h"

namespace tensor::fusion {

// The loops along which blocks have more than one element. Long rows are taken one at a time, so
// that inputs can be read where they lie.
LoopSet spanned_by(const Loops& loops, BlockLoops block);

// How large the blocks are, and what a worker needs for them.
class BlockPlan {
 public:
  // The steps must be finished.
  BlockPlan(Isa isa, const Loops& loops, BlockLoops block, const StepList& steps);

  const Loops& loops() const { return loops_; }
  BlockLoops block() const { return block_; }
  TileSize size() const { return size_; }
  size_t workspace_bytes() const;
  double nanoseconds_per_element() const { return steps_.nanoseconds_per_element(); }

  kernels::Tile tile_in(const View& operand, const PerLoop& position) const;

  // Whether going down the rows first saves computing something again for each of them.
  bool goes_down_first() const { return goes_down_first_; }
  bool has_checks() const { return has_checks_; }

 private:
  friend class BlockRunner;

  Isa isa_;
  const Loops& loops_;
  BlockLoops block_;
  const StepList& steps_;
  TileSize size_;
  size_t buffer_bytes_;
  kernels::CopyKernel store_;
  SmallVector<StepId, kMostInputs> loads_;
  int64_t prefetching_kernels_ = 0;
  bool goes_down_first_ = false;
  bool has_checks_ = false;
};

// One worker's state. It runs a step again only when the block has moved along a loop that the
// step's value varies with.
class BlockRunner {
 public:
  BlockRunner(const BlockPlan& plan, std::byte* workspace);

  // Writes the block that starts at `position` to `target`.
  void write(const PerLoop& position, TileSize size, const kernels::Tile& target);

  // Computes it only to throw for values that have no answer.
  void check(const PerLoop& position, TileSize size);

 private:
  // Where a step's value is now, and where it is computed.
  struct Slot {
    std::byte* value;
    std::byte* buffer;
    alignas(double) std::array<std::byte, kLargestElement> single;
  };
  friend class BlockPlan;

  template <bool kChecks>
  void run(const PerLoop& position, TileSize size, std::byte* answer);
  TileSize extent(const Step& step) const;
  kernels::Tile packed(StepId value) const;
  kernels::Tile tile_of(StepId value) const;

  const BlockPlan& plan_;
  std::span<const Step> steps_;
  Slot* slots_;
  PerLoop position_{};
  TileSize size_{0, 0};
};

}  // namespace tensor::fusion
