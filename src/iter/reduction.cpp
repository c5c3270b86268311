#include "iter/reduction.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "iter/cascade.h"
#include "iter/cost.h"
#include "iter/loop_nest.h"
#include "iter/staging.h"
#include "runtime/scratch.h"

// The results are cut into panels. For each panel the reduced elements are cut into leaves, a
// kernel turns each leaf into a partial result, and a cascade combines those.
//
// The constants here, but for the panel sizes, fix the order of a sum: changing one changes its
// bits.

namespace tensor {
namespace {

constexpr size_t kInput = 0;
constexpr size_t kResult = 1;

// A loop shorter than this cannot fill the widest vector.
constexpr int64_t kNarrowBytes = 64;

// Each accumulator then takes 32 terms in sequence, which keeps rounding errors near a tree's.
constexpr int64_t kLeafRows = 32;
constexpr int64_t kLeafRunBytes = kLeafRows * 4 * kernels::kAccumulatorBytes;

// Leaves that go through a buffer are shorter, so that several runs fit in it together.
constexpr int64_t kGatheredRunBytes = kLeafRunBytes / 8;

constexpr int64_t kPanelBytes = int64_t{8} << 10;
constexpr int64_t kBufferBytes = int64_t{16} << 10;
constexpr int64_t kPlainTaskBytes = int64_t{128} << 10;

// Enough tasks to even out the workers' loads.
constexpr int64_t kTasksPerWorker = 8;

// Takes the densest loop that is worth vectorising or, failing that, the longest.
Loop take_inner_loop(LoopNest& nest, int64_t element_size) {
  const std::span<const Loop> loops = nest.loops();
  size_t chosen = 0;
  for (size_t index = 1; index < loops.size() && loops[chosen].length * element_size < kNarrowBytes;
       ++index) {
    if (loops[index].length > loops[chosen].length) chosen = index;
  }
  return nest.take(chosen);
}

// Whether vectors should run along the reduced loop, and not across the results. It looks at x
// alone, so that the result's strides cannot change the bits.
bool runs_along(const Loop& reduced, const View& x, AxisSet axes, int64_t element_size) {
  LoopNest nest(x.shape, std::array{&x}, ~axes);
  nest.simplify();
  const Loop kept = take_inner_loop(nest, element_size);
  if (kept.length * element_size < kNarrowBytes) return reduced.length > kept.length;
  if (reduced.length * element_size < kernels::kAccumulatorBytes) return false;
  return reduced.steps[kInput] != 0 &&
         (reduced.steps[kInput] < kept.steps[kInput] || kept.steps[kInput] == 0);
}

class ReducePlan {
 public:
  ReducePlan(Isa isa, const ReduceRecipe& recipe, const View& x, AxisSet axes, const View& result)
      : isa_(isa),
        recipe_(recipe),
        size_(size_of(recipe.accumulates)),
        count_(x.size() / result.size()),
        outer_reduced_(x.shape, std::array{&x}, axes),
        outer_kept_(x.shape, std::array{&x, &result}, ~axes) {
    const Steps kept_move = outer_kept_.simplify();
    input_ = x.data + kept_move[kInput] + outer_reduced_.simplify()[kInput];
    result_ = result.data + kept_move[kResult];
    reduced_ = take_inner_loop(outer_reduced_, size_);
    kept_ = take_inner_loop(outer_kept_, size_);
    along_ = runs_along(reduced_, x, axes, size_);

    input_tile_.columns = along_ ? reduced_ : kept_;
    input_tile_.rows = along_ ? kept_ : reduced_;
    result_tile_.columns = kept_;
    inlet_ = Inlet(isa, input_tile_, kInput, x.dtype, recipe.accumulates, false);
    outlet_ =
        Outlet(isa, result_tile_, kResult, recipe.accumulates, recipe.rounds_to, result.dtype);
    choose_sizes(reduced_.steps[kInput] == x.element_size(),
                 std::max(size_, result.element_size()));
  }

  int64_t panels() const { return panels_per_loop_ * outer_kept_.iterations(); }
  int64_t leaves() const { return leaves_; }
  size_t partial_bytes() const { return partial_bytes_; }
  size_t scratch_bytes() const {
    return (2 + Cascade::spares_for(leaves_)) * partial_bytes_ + 2 * buffer_bytes_;
  }

  // Reduces whole panels into the result.
  void run(Range panels, std::byte* scratch) const {
    for_each_panel(panels, [&](const Panel& panel) {
      total_leaves(panel, {0, leaves_}, target(panel, scratch), scratch);
      deliver(panel, scratch);
    });
  }

  // For threads that share a panel: the total of some leaves, and then the total of such totals.
  void run_part(int64_t index, Range leaves, std::byte* total, std::byte* scratch) const {
    for_each_panel({index, index + 1},
                   [&](const Panel& panel) { total_leaves(panel, leaves, total, scratch); });
  }

  void join_parts(int64_t index, const std::byte* totals, int64_t parts, std::byte* scratch) const {
    for_each_panel({index, index + 1}, [&](const Panel& panel) {
      Cascade cascade = cascade_for(panel, target(panel, scratch), scratch);
      for (int64_t part = 0; part < parts; ++part) {
        std::memcpy(cascade.next(), totals + part * partial_bytes_, panel.width * size_);
        cascade.push();
      }
      cascade.finish();
      deliver(panel, scratch);
    });
  }

 private:
  struct Panel {
    std::byte* input;
    std::byte* result;
    int64_t width;
  };

  void choose_sizes(bool contiguous_runs, int64_t widest) {
    const int64_t run_bytes = contiguous_runs ? kLeafRunBytes : kGatheredRunBytes;
    leaf_length_ = std::min(reduced_.length, along_ ? run_bytes / size_ : kLeafRows);
    leaves_ = ceil_divide(reduced_.length, leaf_length_) * outer_reduced_.iterations();

    int64_t most = kPanelBytes / size_;
    if (inlet_.uses_buffers()) {
      most = std::min(most, std::max(kBufferBytes / (leaf_length_ * size_),
                                     contiguous_runs ? 1 : kNarrowBytes / size_));
    } else if (along_) {
      most = std::min(most, kPlainTaskBytes / (leaf_length_ * size_));
    }
    // Equal panels leave no narrow one at the end, and whole cache lines leave kernels no
    // remainder.
    panel_width_ = ceil_divide(kept_.length, ceil_divide(kept_.length, most));
    if (panel_width_ * size_ > kNarrowBytes)
      panel_width_ = round_up(panel_width_, kNarrowBytes / size_);
    panels_per_loop_ = ceil_divide(kept_.length, panel_width_);

    partial_bytes_ = round_up<size_t>(panel_width_ * widest, kCacheLine);
    buffer_bytes_ = inlet_.uses_buffers()
                        ? round_up<size_t>(panel_width_ * leaf_length_ * size_, kCacheLine)
                        : 0;
  }

  template <class Visit>
  void for_each_panel(Range panels, const Visit& visit) const {
    Cursor cursor(outer_kept_, panels.begin / panels_per_loop_);
    int64_t first = panels.begin % panels_per_loop_ * panel_width_;
    for (int64_t left = panels.size(); left > 0; --left) {
      visit(Panel{input_ + cursor.offset(kInput) + first * kept_.steps[kInput],
                  result_ + cursor.offset(kResult) + first * kept_.steps[kResult],
                  std::min(panel_width_, kept_.length - first)});
      first += panel_width_;
      if (first < kept_.length) continue;
      first = 0;
      cursor.advance();
    }
  }

  // Scratch holds the inlet's two buffers, the outlet's two, and the cascade's spares.
  Buffers outlet_buffers(std::byte* scratch) const {
    std::byte* first = scratch + 2 * buffer_bytes_;
    return {first, first + partial_bytes_};
  }

  Cascade cascade_for(const Panel& panel, std::byte* total, std::byte* scratch) const {
    return {recipe_.kernels.combine, panel.width, total,
            outlet_buffers(scratch).second + partial_bytes_, partial_bytes_};
  }

  std::byte* target(const Panel& panel, std::byte* scratch) const {
    return outlet_.target(panel.result, {1, panel.width}, outlet_buffers(scratch)).first;
  }

  void total_leaves(const Panel& panel, Range leaves, std::byte* total, std::byte* scratch) const {
    const kernels::ReduceKernel kernel = along_ ? recipe_.kernels.along : recipe_.kernels.across;
    const int64_t leaves_per_loop = ceil_divide(reduced_.length, leaf_length_);
    Cascade cascade = cascade_for(panel, total, scratch);
    Cursor cursor(outer_reduced_, leaves.begin / leaves_per_loop);
    int64_t first = leaves.begin % leaves_per_loop * leaf_length_;
    for (int64_t left = leaves.size(); left > 0; --left) {
      const int64_t length = std::min(leaf_length_, reduced_.length - first);
      const TileSize size = along_ ? TileSize{panel.width, length} : TileSize{length, panel.width};
      const Starts runs =
          inlet_.fetch(panel.input + cursor.offset(kInput) + first * reduced_.steps[kInput], size,
                       {scratch, scratch + buffer_bytes_});
      kernel(runs.first, runs.step, size.rows, size.columns, cascade.next());
      cascade.push();
      first += leaf_length_;
      if (first < reduced_.length) continue;
      first = 0;
      cursor.advance();
    }
    cascade.finish();
  }

  void deliver(const Panel& panel, std::byte* scratch) const {
    if (recipe_.averages) divide_by_count(target(panel, scratch), panel.width);
    outlet_.deliver(panel.result, {1, panel.width}, outlet_buffers(scratch));
  }

  void divide_by_count(std::byte* totals, int64_t width) const {
    const DType part = component_of(recipe_.accumulates);
    const auto as_double = static_cast<double>(count_);
    const auto as_float = static_cast<float>(count_);
    const void* divisor = part == DType::float64 ? static_cast<const void*>(&as_double) : &as_float;
    const std::array<const std::byte*, 2> operands{totals, static_cast<const std::byte*>(divisor)};
    kernels::binary_kernels(isa_, TSR_DIVIDE, part)[0b10](operands.data(), totals,
                                                          width * size_ / size_of(part));
  }

  Isa isa_;
  const ReduceRecipe& recipe_;
  int64_t size_;   // of an accumulator
  int64_t count_;  // of the elements behind each result
  LoopNest outer_reduced_;
  LoopNest outer_kept_;
  Loop reduced_;
  Loop kept_;
  std::byte* input_;
  std::byte* result_;
  bool along_;
  TileLoops input_tile_;
  TileLoops result_tile_;
  Inlet inlet_;
  Outlet outlet_;
  int64_t leaf_length_;
  int64_t leaves_;
  int64_t panel_width_;
  int64_t panels_per_loop_;
  size_t partial_bytes_;
  size_t buffer_bytes_;
};

// With too few panels to go round, workers take aligned groups of leaves.
void share_panels(Context& context, const ReducePlan& plan, double nanoseconds, int workers) {
  const int64_t wanted = ceil_divide(workers * kTasksPerWorker, plan.panels());
  const auto group =
      static_cast<int64_t>(std::bit_ceil<uint64_t>(ceil_divide(plan.leaves(), wanted)));
  const int64_t parts = ceil_divide(plan.leaves(), group);
  const Split split = context.split(plan.panels() * parts, nanoseconds);

  const Scratch scratch(context.heap(), plan.scratch_bytes(), split.workers);
  const Scratch totals(context.heap(), plan.partial_bytes(), static_cast<int>(split.count));
  context.parallel_for(split, [&](Range tasks, int worker) {
    for (int64_t task = tasks.begin; task < tasks.end; ++task) {
      const int64_t first = task % parts * group;
      plan.run_part(task / parts, {first, std::min(first + group, plan.leaves())},
                    totals.of(static_cast<int>(task)), scratch.of(worker));
    }
  });
  for (int64_t panel = 0; panel < plan.panels(); ++panel) {
    plan.join_parts(panel, totals.of(static_cast<int>(panel * parts)), parts, scratch.of());
  }
}

}  // namespace

void reduce_elements(Context& context, const ReduceRecipe& recipe, const View& x, AxisSet axes,
                     const View& result) {
  const ReducePlan plan(context.isa(), recipe, x, axes, result);
  const double nanoseconds = static_cast<double>(x.size()) *
                             static_cast<double>(size_of(recipe.accumulates)) *
                             kNanosecondsPerByte / 2;
  const Split split = context.split(plan.panels() * plan.leaves(), nanoseconds);
  if (split.workers > 1 && plan.leaves() > 1 && plan.panels() < split.workers * kTasksPerWorker) {
    return share_panels(context, plan, nanoseconds, split.workers);
  }
  const Split by_panel = context.split(plan.panels(), nanoseconds);
  const Scratch scratch(context.heap(), plan.scratch_bytes(), by_panel.workers);
  context.parallel_for(by_panel,
                       [&](Range panels, int worker) { plan.run(panels, scratch.of(worker)); });
}

}  // namespace tensor
