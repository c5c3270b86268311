#include "iter/reduction.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "iter/cascade.h"
#include "iter/cost.h"
#include "iter/loop_nest.h"
#include "iter/reduction_order.h"
#include "iter/staging.h"
#include "runtime/scratch.h"

// The results are cut into panels. For each panel the reduced elements are cut into leaves, a
// kernel turns each leaf into a partial result, and a cascade combines those.

namespace tensor {
namespace {

constexpr size_t kInput = 0;
constexpr size_t kResult = 1;

constexpr int64_t kPanelBytes = int64_t{8} << 10;
constexpr int64_t kBufferBytes = int64_t{16} << 10;
constexpr int64_t kPlainTaskBytes = int64_t{128} << 10;

// Enough tasks to even out the workers' loads.
constexpr int64_t kTasksPerWorker = 8;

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
    order_ = choose_order(reduced_, x, axes, recipe.accumulates);
    const bool along = order_.sweep == Sweep::along;

    input_tile_.columns = along ? reduced_ : kept_;
    input_tile_.rows = along ? kept_ : reduced_;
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
    leaves_ = ceil_divide(reduced_.length, order_.leaf_length) * outer_reduced_.iterations();

    int64_t most = kPanelBytes / size_;
    if (inlet_.uses_buffers()) {
      most = std::min(most, std::max(kBufferBytes / (order_.leaf_length * size_),
                                     contiguous_runs ? 1 : kNarrowBytes / size_));
    } else if (order_.sweep == Sweep::along) {
      most = std::min(most, kPlainTaskBytes / (order_.leaf_length * size_));
    }
    // Equal panels leave no narrow one at the end, and whole cache lines leave kernels no
    // remainder.
    panel_width_ = ceil_divide(kept_.length, ceil_divide(kept_.length, most));
    if (panel_width_ * size_ > kNarrowBytes)
      panel_width_ = round_up(panel_width_, kNarrowBytes / size_);
    panels_per_loop_ = ceil_divide(kept_.length, panel_width_);

    partial_bytes_ = round_up<size_t>(panel_width_ * widest, kCacheLine);
    int64_t buffered_rows = inlet_.uses_buffers() ? order_.leaf_length : 0;
    if (order_.sweep == Sweep::folded) buffered_rows = kFoldedRows;
    buffer_bytes_ = round_up<size_t>(panel_width_ * buffered_rows * size_, kCacheLine);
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
    const int64_t leaves_per_loop = ceil_divide(reduced_.length, order_.leaf_length);
    Cascade cascade = cascade_for(panel, total, scratch);
    Cursor cursor(outer_reduced_, leaves.begin / leaves_per_loop);
    int64_t first = leaves.begin % leaves_per_loop * order_.leaf_length;
    for (int64_t left = leaves.size(); left > 0; --left) {
      const int64_t length = std::min(order_.leaf_length, reduced_.length - first);
      total_leaf(panel.input + cursor.offset(kInput) + first * reduced_.steps[kInput], length,
                 panel.width, cascade.next(), scratch);
      cascade.push();
      first += order_.leaf_length;
      if (first < reduced_.length) continue;
      first = 0;
      cursor.advance();
    }
    cascade.finish();
  }

  void total_leaf(std::byte* corner, int64_t length, int64_t width, std::byte* total,
                  std::byte* scratch) const {
    if (order_.sweep == Sweep::folded && length >= kFoldedRows)
      return fold_leaf(corner, length, width, total, scratch);
    const bool along = order_.sweep == Sweep::along;
    const TileSize size = along ? TileSize{width, length} : TileSize{length, width};
    const Starts runs = inlet_.fetch(corner, size, {scratch, scratch + buffer_bytes_});
    (along ? recipe_.kernels.along : recipe_.kernels.across)(runs.first, runs.step, size.rows,
                                                             size.columns, total);
  }

  void fold_leaf(const std::byte* corner, int64_t length, int64_t width, std::byte* total,
                 std::byte* buffer) const {
    const int64_t row_bytes = width * size_;
    const auto absorb = [&](const std::byte* from, int64_t rows, std::byte* to) {
      const std::array<const std::byte*, 2> pair{buffer, from};
      recipe_.kernels.combine(pair.data(), to, rows * width);
    };
    const int64_t left_over = length % kFoldedRows;
    recipe_.kernels.across(corner, kFoldedRows * row_bytes, length / kFoldedRows,
                           kFoldedRows * width, buffer);
    if (left_over != 0) absorb(corner + (length - left_over) * row_bytes, left_over, buffer);
    for (int64_t half = kFoldedRows / 2; half > 0; half /= 2)
      absorb(buffer + half * row_bytes, half, half == 1 ? total : buffer);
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
  ReductionOrder order_;
  TileLoops input_tile_;
  TileLoops result_tile_;
  Inlet inlet_;
  Outlet outlet_;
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
