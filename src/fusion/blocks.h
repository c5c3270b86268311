#pragma once

// Runs a program's steps on one block after another, with every temporary in cache.

#include <cstddef>
#include <cstdint>
#include <span>

#include "fusion/loops.h"
#include "fusion/steps.h"
#include "iter/chain.h"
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

  // The kernel that a result should be streamed with, or null.
  kernels::StreamKernel stream_for(const View& result) const;

 private:
  friend class BlockRunner;

  // Whether a step's value changes along a row.
  bool moves(const Step& step) const;
  bool forms_chain() const;

  Isa isa_;
  const Loops& loops_;
  BlockLoops block_;
  const StepList& steps_;
  TileSize size_;
  size_t buffer_bytes_;
  kernels::CopyKernel store_;
  SmallVector<StepId, kMostInputs> loads_;
  int64_t prefetching_kernels_ = 0;
  int64_t strip_ = 0;  // if blocks are long rows that go through a chain, its strip
  bool is_uncached_;
  bool goes_down_first_ = false;
  bool has_checks_ = false;
};

// One worker's state. It runs a step again only when the block has moved along a loop that the
// step's value varies with.
class BlockRunner {
 public:
  BlockRunner(const BlockPlan& plan, std::byte* workspace);

  // Writes the block that starts at `position` to `target`.
  void write(const PerLoop& position, TileSize size, const kernels::Tile& target,
             Streamer* streamer = nullptr);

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

  enum class Pass : uint8_t { all, checking, before_chain };

  void write_row(const PerLoop& position, int64_t length, const kernels::Tile& target,
                 Streamer* streamer);
  std::span<const Link> link_steps(const PerLoop& position, std::byte* answers,
                                   bool prefetches_answers);
  template <Pass kPass>
  void run(const PerLoop& position, TileSize size, std::byte* answer);
  TileSize extent(const Step& step) const;
  kernels::Tile packed(StepId value) const;
  kernels::Tile tile_of(StepId value) const;

  const BlockPlan& plan_;
  std::span<const Step> steps_;
  Slot* slots_;
  Link* links_;
  PerLoop position_{};
  TileSize size_{0, 0};
};

}  // namespace tensor::fusion
