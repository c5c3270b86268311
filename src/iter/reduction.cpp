#include "iter/reduction.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/machine.h"
#include "base/range_watch.h"
#include "iter/pace.h"
#include "iter/pairwise.h"
#include "iter/reduction_order.h"
#include "iter/scaled_leaf.h"
#include "kernels/short_sums.h"
#include "runtime/scratch.h"

// The results are cut into panels. For each panel the reduced elements are cut into leaves, a
// reducer turns each leaf into a partial result, and a pairwise tree combines those.

namespace tensor {
namespace {

constexpr int64_t kPanelBytes = int64_t{8} << 10;
constexpr int64_t kPartialBytes = int64_t{32} << 10;
constexpr int64_t kBufferBytes = int64_t{16} << 10;
constexpr int64_t kFarBufferBytes = int64_t{96} << 10;
constexpr int64_t kPlainTaskBytes = int64_t{128} << 10;

// Where accuracy sets no limit, leaves are long enough to hide what each costs.
constexpr int64_t kExactLeafBytes = int64_t{64} << 10;

// Memory stands idle between panels, so a lone thread takes large ones.
constexpr int64_t kUnsharedTaskBytes = int64_t{2} << 20;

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

// Either a tensor, with its positions if the reducer needs them, or a source.
struct Input {
  const View* x;
  const View* positions;
  const LeafSource* source;
};

class ReducePlan {
 public:
  ReducePlan(const Context& context, const Reducer& reducer, Input input, ReductionOrder& order,
             const View& result)
      : context_(context),
        reducer_(reducer),
        traits_(reducer.traits()),
        input_(input),
        order_(order),
        result_(result),
        packer_(context.isa(), input.x != nullptr ? input.x->dtype : traits_.takes, traits_.takes),
        unpacker_(context.isa(), traits_.gives, traits_.rounds_to, result.dtype),
        kept_step_(input.x != nullptr ? order.kept().step(*input.x) : 0),
        leaves_(order.leaves.count()),
        short_sum_(choose_short_sum()) {
    order.panels.cut({1, choose_width()});
    const int64_t width = order.panels.size().columns;
    const auto bytes_for = [&](int64_t each) { return round_up<size_t>(width * each, kCacheLine); };
    partial_bytes_ = bytes_for(partial_size());
    answer_bytes_ = bytes_for(std::max(size_of(traits_.gives), result.element_size()));
    buffer_bytes_ =
        packs() || input.x == nullptr ? bytes_for(order.leaf_length() * order.widest) : 0;
    if (short_sum_ != nullptr)
      buffer_bytes_ = Retry::kMostResults * order.leaf_length() * order.widest;
    spare_bytes_ =
        input.x != nullptr ? buffer_bytes_ : round_up(input.source->workspace_bytes(), kCacheLine);
    workspace_bytes_ = round_up(
        reducer_.workspace_bytes(order.sweep, tile_size(order.leaf_length(), width)), kCacheLine);
  }

  int64_t panels() const { return order_.panels.count(); }
  int64_t leaves() const { return leaves_; }
  double all_leaves() const { return static_cast<double>(panels() * leaves_); }
  size_t partial_bytes() const { return partial_bytes_; }
  size_t scratch_bytes() const {
    return workspace_bytes_ + buffer_bytes_ + spare_bytes_ + 2 * answer_bytes_ +
           ((is_in_place() ? 0 : 1) + PairwiseTree::spares_for(leaves_)) * partial_bytes_;
  }

  // Reduces whole panels into the result.
  void run(Range panels, std::byte* scratch, Pacer& pacer) const {
    const RangeWatch watch;
    for_each_panel(panels, [&](const Panel& panel) {
      if (short_sum_ != nullptr) {
        const TileCursor<1> leaf(order_.leaves, {0, 1}, {input_.x});
        short_sum_(start_of(panel, leaf), panel.width, last_partial(panel, scratch));
        pacer.step();
      } else {
        total_leaves(panel, {0, leaves_}, last_partial(panel, scratch), scratch, pacer);
      }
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
      auto tree = tree_for(panel, last_partial(panel, scratch), scratch);
      for (int64_t part = 0; part < parts; ++part) {
        std::memcpy(tree.next(), totals + part * partial_bytes_, panel.width * partial_size());
        tree.push();
      }
      tree.finish();
      deliver(panel, scratch, watch);
    });
  }

 private:
  struct Panel {
    const TileCursor<2>& at;  // in the input and the result
    int64_t first;            // a Retry takes only some of the results
    int64_t width;
    std::byte* input;
    Tile result;
    double factor = 1;
  };

  class PanelRetry final : public Retry {
   public:
    PanelRetry(const ReducePlan& plan, const Panel& panel, Range chosen, std::byte* scratch)
        : Retry(chosen), plan_(plan), panel_(panel), scratch_(scratch) {}

    std::byte* total(double factor) const override {
      constexpr double kNanosecondsPerLeaf = 2000;
      Pacer pacer(plan_.context_, plan_.leaves_, kNanosecondsPerLeaf);
      plan_.total_leaves({panel_.at,
                          results.begin,
                          results.size(),
                          panel_.input + results.begin * plan_.kept_step_,
                          {},
                          factor},
                         {0, plan_.leaves_}, partial_.data(), scratch_, pacer);
      plan_.context_.checkpoint();
      return partial_.data();
    }

   private:
    const ReducePlan& plan_;
    const Panel& panel_;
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

  bool packs() const { return !order_.has_contiguous_rows || !packer_.only_copies(); }

  // Memory serves the short pieces of rows that fit the first-level cache at a fraction of its
  // speed.
  bool casts_far_rows() const {
    return input_.x != nullptr && order_.sweep == Sweep::across && order_.has_contiguous_rows &&
           !packer_.only_copies() && !traits_.copies_leaves &&
           input_.x->size() > kL2Bytes * 2 / input_.x->element_size();
  }

  // For short runs that lie end to end, which then need no transposing but in a Retry.
  kernels::ShortSumKernel choose_short_sum() const {
    const View* x = input_.x;
    if (!traits_.only_adds || x == nullptr || order_.sweep != Sweep::across || leaves_ != 1 ||
        x->dtype != traits_.takes || !order_.has_contiguous_runs ||
        kept_step_ != order_.leaf_length() * x->element_size()) {
      return nullptr;
    }
    return kernels::short_sum_kernel(context_.isa(), x->dtype, order_.leaf_length());
  }

  int64_t choose_width() const {
    const int64_t size = order_.widest;
    const int64_t leaf_bytes = order_.leaf_length() * size;
    const int64_t results = order_.kept().length;
    if (results == 1) return 1;
    int64_t most = std::min(kPanelBytes / size, kPartialBytes / partial_size());
    if (short_sum_ != nullptr) {
      most = kPlainTaskBytes / leaf_bytes;
    } else if (casts_far_rows()) {
      most = std::min(most, kFarBufferBytes / leaf_bytes);
    } else if (packs() || traits_.copies_leaves) {
      most = std::min(most, std::max(kBufferBytes / leaf_bytes,
                                     order_.has_contiguous_runs ? 1 : kNarrowBytes / size));
    } else if (order_.sweep == Sweep::along) {
      const bool is_one_pass = context_.threads() == 1 && leaves_ == 1;
      const int64_t stored_bytes = is_one_pass ? kUnsharedTaskBytes : kPlainTaskBytes;
      // Computed values should still be in the first-level cache when they are reduced.
      most = std::min(most, (input_.x != nullptr ? stored_bytes : kBufferBytes) / leaf_bytes);
    }
    // Equal panels leave no narrow one at the end, and whole cache lines leave kernels no
    // remainder.
    const int64_t width = ceil_divide(results, ceil_divide(results, most));
    return width * size > kNarrowBytes ? round_up(width, kNarrowBytes / size) : width;
  }

  template <class Visit>
  void for_each_panel(Range panels, const Visit& visit) const {
    for (TileCursor<2> at(order_.panels, panels, {input_.x, &result_}); at.left() > 0; at.advance())
      visit(Panel{at, 0, at.size().columns, at[0].start, at[1]});
  }

  // Scratch holds the reducer's workspace, the buffers for a leaf and for answers, and partials.
  // A source works in the leaf's spare.
  Buffers leaf_buffers(std::byte* scratch) const {
    return {scratch + workspace_bytes_, scratch + workspace_bytes_ + buffer_bytes_};
  }

  Buffers answer_buffers(std::byte* scratch) const {
    std::byte* first = leaf_buffers(scratch).spare + spare_bytes_;
    return {first, first + answer_bytes_};
  }

  std::byte* partials(std::byte* scratch) const {
    return answer_buffers(scratch).spare + answer_bytes_;
  }

  BasicPairwiseTree<Combine> tree_for(const Panel& panel, std::byte* total,
                                      std::byte* scratch) const {
    return {Combine{reducer_}, panel.width, total,
            partials(scratch) + (is_in_place() ? 0 : partial_bytes_), partial_bytes_};
  }

  std::byte* target(const Panel& panel, std::byte* scratch) const {
    return unpacker_.target(panel.result, {1, panel.width}, answer_buffers(scratch)).start;
  }

  std::byte* last_partial(const Panel& panel, std::byte* scratch) const {
    return is_in_place() ? target(panel, scratch) : partials(scratch);
  }

  void total_leaves(const Panel& panel, Range leaves, std::byte* total, std::byte* scratch,
                    Pacer& pacer) const {
    // With several loops, a later leaf may hold earlier positions.
    const bool may_stop = !traits_.needs_positions || order_.leaves.outer.empty();
    auto tree = tree_for(panel, total, scratch);
    for (TileCursor<1> at(order_.leaves, leaves, {input_.x}); at.left() > 0; at.advance()) {
      reducer_.total(fetch_leaf(panel, at, scratch), tree.next(), scratch);
      const bool stops = at.left() > 1 && may_stop && reducer_.is_decided(tree.next(), panel.width);
      tree.push();
      pacer.step();
      if (stops) break;
    }
    tree.finish();
  }

  std::byte* start_of(const Panel& panel, const TileCursor<1>& leaf) const {
    return panel.input + (leaf[0].start - input_.x->data) + order_.shift(*input_.x);
  }

  Leaf fetch_leaf(const Panel& panel, const TileCursor<1>& at, std::byte* scratch) const {
    const int64_t length = at.size().columns;
    const Buffers buffers = leaf_buffers(scratch);
    Leaf leaf{{tile_size(length, panel.width)}, order_.sweep, 0, 0, panel.factor};
    if (input_.x == nullptr) {
      leaf.values = packed_tile(buffers.packed, leaf.size.columns, order_.widest);
      input_.source->compute({panel.at, at, order_.kept(), panel.first}, {panel.width, length},
                             order_.sweep == Sweep::along ? leaf.values : leaf.values.transposed(),
                             buffers.spare);
      return leaf;
    }
    const Tile run = at[0];
    std::byte* start = start_of(panel, at);
    leaf.values = order_.sweep == Sweep::along ? Tile{start, kept_step_, run.column_step}
                                               : Tile{start, run.column_step, kept_step_};
    if (buffer_bytes_ != 0) leaf.values = packer_.pack(leaf.values, leaf.size, buffers);
    if (const View* positions = input_.positions) {
      leaf.position = at.offset(*positions) + order_.shift(*positions);
      leaf.position_step = order_.reduced().step(*positions);
    }
    return leaf;
  }

  void deliver(const Panel& panel, std::byte* scratch, const RangeWatch& watch) const {
    reducer_.finish(last_partial(panel, scratch), target(panel, scratch), panel.width);
    if (traits_.mends && watch.tripped()) mend(panel, scratch);
    unpacker_.unpack(panel.result, {1, panel.width}, answer_buffers(scratch));
  }

  [[gnu::noinline]] void mend(const Panel& panel, std::byte* scratch) const {
    const Unreported unforeseen(context_);
    const int64_t most = std::clamp<int64_t>(
        kScaledLeafBytes / (order_.leaf_length() * size_of(traits_.takes)), 1, Retry::kMostResults);
    for (int64_t first = 0; first < panel.width; first += most) {
      const PanelRetry retry(*this, panel, {first, std::min(first + most, panel.width)}, scratch);
      reducer_.mend(last_partial(panel, scratch), target(panel, scratch), panel.width, retry);
    }
  }

  const Context& context_;
  const Reducer& reducer_;
  const ReducerTraits& traits_;
  Input input_;
  const ReductionOrder& order_;
  const View& result_;
  Mover packer_;
  Unpacker unpacker_;
  int64_t kept_step_;  // in x
  int64_t leaves_;
  kernels::ShortSumKernel short_sum_;
  size_t partial_bytes_;
  size_t answer_bytes_;
  size_t buffer_bytes_;
  size_t spare_bytes_;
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

void reduce_in_order(Context& context, const Reducer& reducer, Input input, ReductionOrder& order,
                     const View& result) {
  const ReducePlan plan(context, reducer, input, order, result);
  const double each = static_cast<double>(order.widest) * kNanosecondsPerByte / 2 +
                      reducer.traits().extra_nanoseconds +
                      (input.source != nullptr ? input.source->nanoseconds_per_element() : 0);
  const int64_t behind_each = order.reduced().length * order.leaves.outer.iterations();
  const double nanoseconds = static_cast<double>(result.size() * behind_each) * each;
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

}  // namespace

void reduce_elements(Context& context, const Reducer& reducer, const View& x, AxisSet axes,
                     const View& result) {
  const ReducerTraits& traits = reducer.traits();
  const Layout layout =
      traits.needs_positions ? positions_over(x.shape, axes) : Layout(nullptr, DType::uint8);
  const View numbered = layout;
  const View* positions = traits.needs_positions ? &numbered : nullptr;
  ReductionOrder order(x, axes, result, positions, traits.takes, traits.folds);
  if (traits.is_exact && order.sweep == Sweep::along && order.has_contiguous_rows &&
      x.dtype == traits.takes) {
    order.leaves.cut({1, kExactLeafBytes / x.element_size()});
  }
  reduce_in_order(context, reducer, {&x, positions, nullptr}, order, result);
}

void reduce_computed(Context& context, const Reducer& reducer, const LeafSource& source,
                     ReductionOrder& order, const View& result) {
  reduce_in_order(context, reducer, {nullptr, nullptr, &source}, order, result);
}

}  // namespace tensor
