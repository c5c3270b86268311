#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "fusion/blocks.h"

namespace tensor::fusion {

// One worker's state. It runs a task again only when the block has moved along a loop that the
// task's values vary with.
class BlockRunner {
 public:
  // What it keeps in the workspace, after the buffers.
  static size_t bytes_for(size_t steps) { return 2 * steps * sizeof(Tile); }

  BlockRunner(const BlockPlan& plan, const Bindings& bindings, std::byte* workspace);

  // From now on it computes only to throw for values that have no answer.
  void only_check() {
    tasks_ = tasks_.first(plan_.checked_tasks_);
    checks_ = true;
  }

  // Loads start `first_turn` along the outermost loop.
  void write(const Tiling& panels, Range some, int64_t first_turn);
  void stream(const Tiling& panels, Range some, kernels::StreamKernel kernel);

  // For a plan whose one target is dense: writes its elements from `position` on to
  // packed memory instead. They are `size.rows` runs, which start `distance` elements apart.
  void write_runs(int64_t position, int64_t distance, TileSize size, std::byte* packed);

 private:
  void write_rectangle(int64_t position, TileSize size, const Tile& target);
  void sweep(TileSize panel, LoopSet turned);
  void run_block(int64_t row, int64_t column, TileSize size, LoopSet turned);
  void run_task(const Task& task, int64_t row, int64_t column);
  void call_kernel(const Step& step, const Tile& result, TileSize runs) const;
  TileSize extent(const Step& step) const;
  Tile tile_of(StepId value) const;

  const BlockPlan& plan_;
  std::span<const View> operands_;
  const Step* steps_;
  std::span<const Task> tasks_;
  Tile* values_;   // where each step's value is now
  Tile* origins_;  // for an access, its operand at the corner of the panel
  NonTemporalWriter* writer_ = nullptr;
  TileSize size_{0, 0};
  LoopSet left_ = 0;  // the loops along which the last block was not its panel's first
  bool prefetches_;
  bool checks_ = false;
};

}  // namespace tensor::fusion
