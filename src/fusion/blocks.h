#pragma once

// Runs a program's steps on one block after another, with every temporary in cache.

#include <cstddef>
#include <cstdint>
#include <span>

#include "fusion/steps.h"
#include "iter/non_temporal.h"
#include "iter/reduction.h"
#include "iter/tiling.h"

namespace tensor::fusion {

// The loops that all operands share, in the order in which `leader` lies in memory.
LoopPlan plan_loops(Extents shape, std::span<const View> inputs, const View& result,
                    const View& leader);

// The two loops that a block spans.
struct BlockLoops {
  // Those along which blocks have more than one element. Long rows are taken one at a time, so that
  // inputs can be read where they lie.
  LoopSet spanned() const;

  Loop rows;
  Loop columns;
  bool transposes = false;  // whether an input is denser down the rows
};

// For an elementwise result, whose densest loop is the first.
BlockLoops choose_block_loops(const LoopPlan& loops, std::span<const View> inputs);

// How large the blocks are, and what a worker needs for them.
class BlockPlan final : public LeafSource {
 public:
  // The loops have some iterations, and the steps are finished. `reduced` is for `compute`.
  BlockPlan(Isa isa, const LoopPlan& loops, BlockLoops block, const StepList& steps,
            LoopSet reduced = 0);

  // Throws if any element has no answer, so that nothing need be written first.
  void check(Context& context) const;

  // Writes every block to a result that has the answer's dtype.
  void write(Context& context, const View& result) const;

  double nanoseconds_per_element() const override { return steps_.nanoseconds_per_element(); }
  size_t workspace_bytes() const override;
  void compute(const LeafPlace& place, TileSize size, const Tile& target,
               std::byte* workspace) const override;

 private:
  friend class BlockRunner;

  // Whether a step's value changes along a row.
  bool moves(const Step& step) const { return (step.varies & blocks_.columns.bit()) != 0; }
  bool forms_chain() const;

  // The kernel that a result should be streamed with, or null.
  kernels::StreamKernel stream_for(const View& result) const;

  Isa isa_;
  LoopSet all_;
  LoopSet reduced_;
  const StepList& steps_;
  Tiling blocks_;
  size_t buffer_bytes_;
  Copier store_;
  SmallVector<StepId, kMostInputs> loads_;
  int64_t prefetching_kernels_ = 0;
  int64_t strip_ = 0;  // if blocks are long rows that go through a chain, its strip
  bool is_uncached_;
  bool has_checks_ = false;
};

}  // namespace tensor::fusion
