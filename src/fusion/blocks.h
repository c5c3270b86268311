#pragma once

// Runs a pass's tasks on one block after another, with every temporary in cache.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/arithmetic.h"
#include "fusion/tasks.h"
#include "iter/non_temporal.h"
#include "iter/tiling.h"
#include "runtime/context.h"

namespace tensor::fusion {

// What a run gives a plan to work on. The operands have the layouts that it was made for.
struct Bindings {
  std::span<View> operands;
  const Typed* types;
  bool is_slice = false;  // if so, they are shorter along the outermost loop, and in cache
};

// Of a dense view with several elements.
size_t outermost_axis(const View& x);

// At least `least`, unless `layers` is less, and such that the last of the equal pieces which cover
// those layers overlaps the others little.
inline int64_t even_thickness(int64_t layers, int64_t least) {
  return ceil_divide(layers, std::max<int64_t>(layers / least, 1));
}

// Lives in an arena. Threads share panels, which are cut into blocks.
class BlockPlan {
 public:
  // The targets have one shape, which is not empty.
  void plan(Arena& arena, const PassRequest& request);

  bool has_checks() const { return checked_tasks_ != 0; }

  // Throws if any element has no answer, so that nothing need be written first.
  void check(Context& context, const Bindings& bindings) const {
    if (has_checks()) run_checks(context, bindings);
  }

  void write(Context& context, const Bindings& bindings) const;

  // Writes a range of a dense target's elements to its start. They are whole turns of the outermost
  // loop.
  void write_slab(Context& context, const Bindings& bindings, Range elements) const;

  // Whether blocks follow the order of the target in memory.
  bool is_sequential() const { return is_sequential_; }

  std::span<const Step> steps() const { return {steps_.data(), steps_.size()}; }
  std::span<const Task> tasks() const { return {tasks_.data(), tasks_.size()}; }

  // The steps that read or write an operand.
  std::span<const StepId> accesses() const { return {accesses_.data(), accesses_.size()}; }

  double nanoseconds_per_element() const { return nanoseconds_; }
  size_t workspace_bytes() const;

 private:
  friend class BlockRunner;

  void choose_sizes(const TaskList& list, std::span<const Step> steps, const BlockLoops& block);
  void place_buffers(const TaskList& list, std::span<Step> steps);
  void run_checks(Context& context, const Bindings& bindings) const;
  void write_panels(Context& context, const Bindings& bindings, const Tiling& panels,
                    int64_t first_turn, kernels::StreamKernel stream) const;

  void write_lone_operation(Context& context, const Bindings& bindings, Range elements) const;

  // The kernel that the targets should be streamed with, or null.
  kernels::StreamKernel stream_for(const Bindings& bindings) const;

  Isa isa_ = Isa::baseline;
  bool is_sequential_ = false;
  bool by_rows_ = false;
  bool is_uncached_ = false;
  // If all it does is one operation on operands that lie in different orders: its node, and them.
  NodeId lone_operation_ = 0;
  std::array<OperandId, 3> lone_operands_{};
  LoopSet all_ = 0;
  TileSize block_{};
  int64_t widest_ = 1;
  int64_t elements_ = 0;
  int64_t row_pitch_ = 0;  // the elements of the loops inside the rows
  double nanoseconds_ = 0;
  size_t buffer_bytes_ = 0;
  size_t checked_tasks_ = 0;  // up to the last check
  int64_t prefetching_tasks_ = 0;
  Array<Step> steps_;
  Array<Task> tasks_;
  Array<StepId> accesses_;
  Array<kernels::Instruction> code_;
  Loop outermost_{};
  Tiling panels_;
};

}  // namespace tensor::fusion
