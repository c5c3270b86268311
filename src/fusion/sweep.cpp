#include "fusion/sweep.h"

#include <algorithm>

#include "runtime/scratch.h"

namespace tensor::fusion {
namespace {

// Numbers the blocks as an odometer would, with one wheel for each loop.
class Odometer {
 public:
  explicit Odometer(const BlockPlan& plan) : plan_(plan) {
    const BlockLoops block = plan.block();
    wheels_.push_back({block.columns, plan.size().columns});
    if (block.rows != block.columns) {
      wheels_.insert(plan.goes_down_first() ? 0 : 1, {block.rows, plan.size().rows});
    }
    for (size_t loop = 0; loop < plan.loops().count(); ++loop) {
      if (loop != block.rows && loop != block.columns) wheels_.push_back({loop, 1});
    }
  }

  int64_t blocks() const {
    int64_t product = 1;
    for (const Wheel& wheel : wheels_) product *= turns(wheel);
    return product;
  }

  // Calls visit(position, size).
  template <class Visit>
  void for_each(Range blocks, const Visit& visit) const {
    const Loops& loops = plan_.loops();
    const auto [rows, columns, transposes] = plan_.block();
    PerLoop position{};
    int64_t rest = blocks.begin;
    for (const Wheel& wheel : wheels_) {
      position[wheel.loop] = rest % turns(wheel) * wheel.step;
      rest /= turns(wheel);
    }
    for (int64_t left = blocks.size(); left > 0; --left) {
      visit(position,
            TileSize{std::min(plan_.size().rows, loops.length(rows) - position[rows]),
                     std::min(plan_.size().columns, loops.length(columns) - position[columns])});
      for (const Wheel& wheel : wheels_) {
        position[wheel.loop] += wheel.step;
        if (position[wheel.loop] < loops.length(wheel.loop)) break;
        position[wheel.loop] = 0;
      }
    }
  }

 private:
  struct Wheel {
    size_t loop;
    int64_t step;
  };

  int64_t turns(const Wheel& wheel) const {
    return ceil_divide(plan_.loops().length(wheel.loop), wheel.step);
  }

  const BlockPlan& plan_;
  SmallVector<Wheel, kMaxRank + 1> wheels_;
};

}  // namespace

double check_blocks(Context& context, const BlockPlan& plan) {
  if (!plan.has_checks()) return 0;
  // Checking computes all that writing does.
  constexpr double kShare = 0.5;
  const Stage stage(context, 0, kShare);
  const Odometer odometer(plan);
  const Scratch scratch(context.heap(), plan.workspace_bytes());
  BlockRunner runner(plan, scratch.of());
  context.parallel_for({odometer.blocks(), 1}, [&](Range blocks, int /*worker*/) {
    odometer.for_each(
        blocks, [&](const PerLoop& position, TileSize size) { runner.check(position, size); });
  });
  return kShare;
}

void write_blocks(Context& context, const BlockPlan& plan, const View& result) {
  const Odometer odometer(plan);
  const Split split = context.split(
      odometer.blocks(), static_cast<double>(result.size()) * plan.nanoseconds_per_element());
  const Scratch scratch(context.heap(), plan.workspace_bytes(), split.workers);
  const kernels::StreamKernel stream = plan.stream_for(result);
  context.parallel_for(split, [&](Range blocks, int worker) {
    BlockRunner runner(plan, scratch.of(worker));
    Streamer streamer(stream);
    odometer.for_each(blocks, [&](const PerLoop& position, TileSize size) {
      runner.write(position, size, plan.tile_in(result, position),
                   stream != nullptr ? &streamer : nullptr);
    });
  });
}

}  // namespace tensor::fusion
