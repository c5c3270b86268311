#include "iter/reduction.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/machine.h"
#include "base/range_watch.h"
#include "iter/cascade.h"
#include "iter/loop_nest.h"
#include "iter/pace.h"
#include "iter/reduction_order.h"
#include "iter/scaled_leaf.h"
#include "iter/staging.h"
#include "runtime/scratch.h"

// The results are cut into panels. For each panel the reduced elements are cut into leaves, a
// reducer turns each leaf into a partial result, and a cascade combines those.

namespace tensor {
namespace {

constexpr size_t kInput = 0;
constexpr size_t kResult = 1;    // in the kept loops
constexpr size_t kPosition = 1;  // in the reduced loops

constexpr int64_t kPanelBytes = int64_t{8} << 10;
constexpr int64_t kPartialBytes = int64_t{32} << 10;
constexpr int64_t kBufferBytes = int64_t{16} << 10;
constexpr int64_t kPlainTaskBytes = int64_t{128} << 10;

// Of the reducers that mend, a complex128 variance has the largest partial.
constexpr int64_t kLargestMendedPartial = 64;

// Enough tasks to even out the workers' loads.
constexpr int64_t kTasksPerWorker = 8;

// A view whose offsets in bytes are row-major positions over the chosen axes.
Layout positions_over(Extents shape, AxisSet axes) {
  Dims reduced(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (!axes[axis]) reduced[axis] = 1;
  }
  return Layout::row_major(nullptr, DType::uint8, reduced);
}

LoopNest reduced_loops(const View& x, AxisSet axes, bool with_positions) {
  if (!with_positions) return {x.shape, std::array{&x}, axes};
  const Layout layout = positions_over(x.shape, axes);
  const View positions = layout;
  return {x.shape, std::array{&x, &positions}, axes};
}

class ReducePlan {
 public:
  ReducePlan(const Context& context, const Reducer& reducer, const View& x, AxisSet axes,
             const View& result)
      : context_(context),
        reducer_(reducer),
        traits_(reducer.traits()),
        widest_(x.element_size() > size_of(traits_.takes) ? x.dtype : traits_.takes),
        outer_reduced_(reduced_loops(x, axes, traits_.needs_positions)),
        outer_kept_(x.shape, std::array{&x, &result}, ~axes),
        input_(x.data) {
    const Steps kept_move = outer_kept_.simplify();
    start_ = outer_reduced_.simplify();
    start_[kInput] += kept_move[kInput];
    result_ = result.data + kept_move[kResult];
    reduced_ = take_inner_loop(outer_reduced_, size_of(widest_));
    kept_ = take_inner_loop(outer_kept_, size_of(widest_));
    order_ = choose_order(reduced_, x, axes, widest_, traits_.folds && x.dtype == traits_.takes);
    const bool contiguous_runs = reduced_.steps[kInput] == x.element_size();
    if (reduced_.steps[kPosition] < 0) reverse_reduced_loop();

    const bool along = order_.sweep == Sweep::along;
    input_tile_.columns = along ? reduced_ : kept_;
    input_tile_.rows = along ? kept_ : reduced_;
    result_tile_.columns = kept_;
    const Isa isa = context.isa();
    inlet_ = Inlet(isa, input_tile_, kInput, x.dtype, traits_.takes, false);
    outlet_ = Outlet(isa, result_tile_, kResult, traits_.gives, traits_.rounds_to, result.dtype);
    choose_sizes(contiguous_runs, result.element_size());
  }

  int64_t panels() const { return panels_per_loop_ * outer_kept_.iterations(); }
  int64_t leaves() const { return leaves_; }
  double all_leaves() const { return static_cast<double>(panels() * leaves_); }
  size_t partial_bytes() const { return partial_bytes_; }
  size_t scratch_bytes() const {
    return workspace_bytes_ + 2 * (buffer_bytes_ + answer_bytes_) +
           ((is_in_place() ? 0 : 1) + Cascade::spares_for(leaves_)) * partial_bytes_;
  }

  // Reduces whole panels into the result.
  void run(Range panels, std::byte* scratch, Pacer& pacer) const {
    const RangeWatch watch;
    for_each_panel(panels, [&](const Panel& panel) {
      total_leaves(panel, {0, leaves_}, last_partial(panel, scratch), scratch, pacer);
      deliver(panel, scratch, watch);
    });
  }

  // For threads that share a panel: the total of some leaves, and then the total of such totals.
  void run_part(int64_t index, Range leaves, std::byte* total, std::byte* scratch,
                Pacer& pacer) const {
    for_each_panel({index, index + 1},
                   [&](const Panel& panel) { total_leaves(panel, leaves, total, scratch, pacer); });
  }

  void join_parts(int64_t index, const std::byte* totals, int64_t parts, std::byte* scratch,
                  const RangeWatch& watch) const {
    for_each_panel({index, index + 1}, [&](const Panel& panel) {
      auto cascade = cascade_for(panel, last_partial(panel, scratch), scratch);
      for (int64_t part = 0; part < parts; ++part) {
        std::memcpy(cascade.next(), totals + part * partial_bytes_, panel.width * partial_size());
        cascade.push();
      }
      cascade.finish();
      deliver(panel, scratch, watch);
    });
  }

 private:
  struct Panel {
    int64_t input;  // an offset, since a virtual input has no address
    std::byte* result;
    int64_t width;
    double factor = 1;
  };

  class PanelRetry final : public Retry {
   public:
    PanelRetry(const ReducePlan& plan, const Panel& panel, Range chosen, std::byte* scratch)
        : Retry(chosen),
          plan_(plan),
          input_(panel.input + chosen.begin * plan.kept_.steps[kInput]),
          scratch_(scratch) {}

    std::byte* total(double factor) const override {
      constexpr double kNanosecondsPerLeaf = 2000;
      Pacer pacer(plan_.context_, plan_.leaves_, kNanosecondsPerLeaf);
      plan_.total_leaves({input_, nullptr, results.size(), factor}, {0, plan_.leaves_},
                         partial_.data(), scratch_, pacer);
      plan_.context_.checkpoint(1, 1);
      return partial_.data();
    }

   private:
    const ReducePlan& plan_;
    int64_t input_;
    std::byte* scratch_;
    alignas(
        kCacheLine) mutable std::array<std::byte, kMostResults * kLargestMendedPartial> partial_;
  };

  struct Combine {
    const Reducer& reducer;

    void operator()(std::byte* const* pair, std::byte* /*first*/, int64_t width) const {
      reducer.combine(pair[0], pair[1], width);
    }
  };

  bool is_in_place() const { return traits_.partial_size == 0; }
  int64_t partial_size() const {
    return is_in_place() ? size_of(traits_.gives) : traits_.partial_size;
  }
  TileSize tile_size(int64_t length, int64_t width) const {
    return order_.sweep == Sweep::along ? TileSize{width, length} : TileSize{length, width};
  }

  void reverse_reduced_loop() {
    for (const size_t operand : {kInput, kPosition}) {
      start_[operand] += (reduced_.length - 1) * reduced_.steps[operand];
      reduced_.steps[operand] = -reduced_.steps[operand];
    }
  }

  void choose_sizes(bool contiguous_runs, int64_t result_size) {
    const int64_t size = size_of(widest_);
    const bool buffered = inlet_.uses_buffers() && !traits_.has_virtual_input;
    leaves_ = ceil_divide(reduced_.length, order_.leaf_length) * outer_reduced_.iterations();

    int64_t most = std::min(kPanelBytes / size, kPartialBytes / partial_size());
    if (inlet_.uses_buffers() || traits_.copies_leaves) {
      most = std::min(most, std::max(kBufferBytes / (order_.leaf_length * size),
                                     contiguous_runs ? 1 : kNarrowBytes / size));
    } else if (order_.sweep == Sweep::along) {
      most = std::min(most, kPlainTaskBytes / (order_.leaf_length * size));
    }
    // Equal panels leave no narrow one at the end, and whole cache lines leave kernels no
    // remainder.
    panel_width_ = ceil_divide(kept_.length, ceil_divide(kept_.length, most));
    if (panel_width_ * size > kNarrowBytes)
      panel_width_ = round_up(panel_width_, kNarrowBytes / size);
    panels_per_loop_ = ceil_divide(kept_.length, panel_width_);

    const auto bytes_for = [&](int64_t each) {
      return round_up<size_t>(panel_width_ * each, kCacheLine);
    };
    partial_bytes_ = bytes_for(partial_size());
    answer_bytes_ = bytes_for(std::max(size_of(traits_.gives), result_size));
    buffer_bytes_ = buffered ? bytes_for(order_.leaf_length * size) : 0;
    workspace_bytes_ = round_up(
        reducer_.workspace_bytes(order_.sweep, tile_size(order_.leaf_length, panel_width_)),
        kCacheLine);
  }

  template <class Visit>
  void for_each_panel(Range panels, const Visit& visit) const {
    Cursor cursor(outer_kept_, panels.begin / panels_per_loop_);
    int64_t first = panels.begin % panels_per_loop_ * panel_width_;
    for (int64_t left = panels.size(); left > 0; --left) {
      visit(Panel{start_[kInput] + cursor.offset(kInput) + first * kept_.steps[kInput],
                  result_ + cursor.offset(kResult) + first * kept_.steps[kResult],
                  std::min(panel_width_, kept_.length - first)});
      first += panel_width_;
      if (first < kept_.length) continue;
      first = 0;
      cursor.advance();
    }
  }

  // Scratch holds the reducer's workspace, the inlet's two buffers, the outlet's two, and partials.
  Buffers inlet_buffers(std::byte* scratch) const {
    return {scratch + workspace_bytes_, scratch + workspace_bytes_ + buffer_bytes_};
  }

  Buffers outlet_buffers(std::byte* scratch) const {
    std::byte* first = inlet_buffers(scratch).second + buffer_bytes_;
    return {first, first + answer_bytes_};
  }

  std::byte* partials(std::byte* scratch) const {
    return outlet_buffers(scratch).second + answer_bytes_;
  }

  BasicCascade<Combine> cascade_for(const Panel& panel, std::byte* total,
                                    std::byte* scratch) const {
    return {Combine{reducer_}, panel.width, total,
            partials(scratch) + (is_in_place() ? 0 : partial_bytes_), partial_bytes_};
  }

  std::byte* target(const Panel& panel, std::byte* scratch) const {
    return outlet_.target(panel.result, {1, panel.width}, outlet_buffers(scratch)).first;
  }

  std::byte* last_partial(const Panel& panel, std::byte* scratch) const {
    return is_in_place() ? target(panel, scratch) : partials(scratch);
  }

  void total_leaves(const Panel& panel, Range leaves, std::byte* total, std::byte* scratch,
                    Pacer& pacer) const {
    const int64_t leaves_per_loop = ceil_divide(reduced_.length, order_.leaf_length);
    // With several loops, a later leaf may hold earlier positions.
    const bool may_stop = !traits_.needs_positions || outer_reduced_.loops().empty();
    auto cascade = cascade_for(panel, total, scratch);
    Cursor cursor(outer_reduced_, leaves.begin / leaves_per_loop);
    int64_t first = leaves.begin % leaves_per_loop * order_.leaf_length;
    for (int64_t left = leaves.size(); left > 0; --left) {
      reducer_.total(fetch_leaf(panel, cursor, first, scratch), cascade.next(), scratch);
      if (left > 1 && may_stop && reducer_.is_decided(cascade.next(), panel.width)) left = 1;
      cascade.push();
      pacer.step();
      first += order_.leaf_length;
      if (first < reduced_.length) continue;
      first = 0;
      cursor.advance();
    }
    cascade.finish();
  }

  Leaf fetch_leaf(const Panel& panel, const Cursor& cursor, int64_t first,
                  std::byte* scratch) const {
    const TileSize size =
        tile_size(std::min(order_.leaf_length, reduced_.length - first), panel.width);
    const int64_t offset = panel.input + cursor.offset(kInput) + first * reduced_.steps[kInput];
    const Starts values = traits_.has_virtual_input
                              ? Starts{}
                              : inlet_.fetch(input_ + offset, size, inlet_buffers(scratch));
    return {{size, values},
            order_.sweep,
            offset,
            input_tile_.columns.steps[kInput],
            start_[kPosition] + cursor.offset(kPosition) + first * reduced_.steps[kPosition],
            reduced_.steps[kPosition],
            panel.factor};
  }

  void deliver(const Panel& panel, std::byte* scratch, const RangeWatch& watch) const {
    reducer_.finish(last_partial(panel, scratch), target(panel, scratch), panel.width);
    if (traits_.mends && watch.tripped()) mend(panel, scratch);
    outlet_.deliver(panel.result, {1, panel.width}, outlet_buffers(scratch));
  }

  [[gnu::noinline]] void mend(const Panel& panel, std::byte* scratch) const {
    const Unreported unforeseen(context_);
    const int64_t most = std::clamp<int64_t>(
        kScaledLeafBytes / (order_.leaf_length * size_of(traits_.takes)), 1, Retry::kMostResults);
    for (int64_t first = 0; first < panel.width; first += most) {
      const PanelRetry retry(*this, panel, {first, std::min(first + most, panel.width)}, scratch);
      reducer_.mend(last_partial(panel, scratch), target(panel, scratch), panel.width, retry);
    }
  }

  const Context& context_;
  const Reducer& reducer_;
  const ReducerTraits& traits_;
  DType widest_;  // of the input's dtype and the one that it is cast to
  LoopNest outer_reduced_;
  LoopNest outer_kept_;
  Loop reduced_;
  Loop kept_;
  std::byte* input_;
  Steps start_;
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
  size_t answer_bytes_;
  size_t buffer_bytes_;
  size_t workspace_bytes_;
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
  const RangeWatch watch;
  context.parallel_for(split, [&](Range tasks, int worker) {
    Pacer pacer(context, tasks.size() * group, nanoseconds / plan.all_leaves());
    for (int64_t task = tasks.begin; task < tasks.end; ++task) {
      const int64_t first = task % parts * group;
      plan.run_part(task / parts, {first, std::min(first + group, plan.leaves())},
                    totals.of(static_cast<int>(task)), scratch.of(worker), pacer);
    }
  });
  for (int64_t panel = 0; panel < plan.panels(); ++panel) {
    plan.join_parts(panel, totals.of(static_cast<int>(panel * parts)), parts, scratch.of(), watch);
  }
}

}  // namespace

void reduce_elements(Context& context, const Reducer& reducer, const View& x, AxisSet axes,
                     const View& result) {
  const ReducePlan plan(context, reducer, x, axes, result);
  const double nanoseconds =
      static_cast<double>(x.size()) *
      (static_cast<double>(std::max(x.element_size(), size_of(reducer.traits().takes))) *
           kNanosecondsPerByte / 2 +
       reducer.traits().extra_nanoseconds);
  const Split split = context.split(plan.panels() * plan.leaves(), nanoseconds);
  if (split.workers > 1 && plan.leaves() > 1 && plan.panels() < split.workers * kTasksPerWorker) {
    return share_panels(context, plan, nanoseconds, split.workers);
  }
  const Split by_panel = context.split(plan.panels(), nanoseconds);
  const Scratch scratch(context.heap(), plan.scratch_bytes(), by_panel.workers);
  context.parallel_for(by_panel, [&](Range panels, int worker) {
    Pacer pacer(context, panels.size() * plan.leaves(), nanoseconds / plan.all_leaves());
    plan.run(panels, scratch.of(worker), pacer);
  });
}

}  // namespace tensor
