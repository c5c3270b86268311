#include "fusion/reduction.h"

#include <algorithm>

#include "base/machine.h"
#include "core/overlap.h"
#include "fusion/runner.h"
#include "iter/mover.h"
#include "runtime/scratch.h"

namespace tensor::fusion {
namespace {

// For each thread. It stays in the second-level cache while the inputs pass through.
constexpr int64_t kSlabBytes = kL2Bytes / 4;

// A leaf of fewer values spends its time on starting the pass.
constexpr int64_t kFewestInLeaf = 2048;

// Where slabs would be larger than this for each thread, leaves are computed however they lie.
constexpr int64_t kLargestSlabBytes = 4 * kSlabBytes;

// Values that must be cast or picked out go through a buffer of this size.
constexpr int64_t kWindowBytes = 16384;

// Beyond this stride, starting the pass for each value costs less than computing those between.
constexpr int64_t kLongestBridgedStride = 256;

struct Slabs {
  size_t axis;
  int64_t thickness;
  int64_t bytes;
  int64_t thinnest_bytes;
};

// A slab is thick enough for its axis not to count as narrow, or as foldable if others lie outside
// it, which would change the order. A reduced axis cannot be cut.
Slabs cut_slabs(const View& values, size_t axis, AxisSet axes, const View& ordered, int threads) {
  const int64_t layers = values.shape[axis];
  const int64_t layer_bytes = values.size() / layers * values.element_size();
  const int64_t row_bytes = axis == outermost_axis(values) ? kNarrowBytes : kFoldableRowBytes;
  const int64_t thinnest = ceil_divide(row_bytes, ordered.element_size());
  const int64_t wanted = std::max(thinnest, kSlabBytes * threads / layer_bytes);
  const int64_t thickness = axes[axis] ? layers : even_thickness(layers, wanted);
  return {axis, thickness, thickness * layer_bytes, std::min(thinnest, layers) * layer_bytes};
}

// Computes leaves. Each is some runs, along the loop that the reducer's vectors follow.
class Leaves final : public LeafSource {
 public:
  Leaves(Isa isa, const BlockPlan& pass, const Bindings& bindings, const View& values,
         const ReductionOrder& order, DType takes)
      : pass_(pass),
        bindings_(bindings),
        counted_{nullptr, DType::uint8, values.shape, values.strides},
        is_along_(order.sweep == Sweep::along),
        distance_((is_along_ ? order.kept() : order.reduced()).step(counted_)),
        stride_(order.has_contiguous_rows
                    ? 1
                    : (is_along_ ? order.reduced() : order.kept()).step(counted_)),
        mover_(isa, values.dtype, takes),
        taken_size_(size_of(takes)) {}

  double nanoseconds_per_element() const override { return pass_.nanoseconds_per_element(); }
  size_t workspace_bytes() const override { return kWindowBytes + pass_.workspace_bytes(); }

  void compute(const LeafPlace& place, TileSize size, const Tile& target,
               std::byte* workspace) const override {
    BlockRunner runner(pass_, bindings_, workspace + kWindowBytes);
    const int64_t position = place.offset(counted_);
    TileSize runs = is_along_ ? size : TileSize{size.columns, size.rows};
    if (stride_ == 1 && mover_.only_copies())
      return runner.write_runs(position, distance_, runs, target.start);

    if (distance_ == runs.columns * stride_) runs = {1, runs.rows * runs.columns};
    const int64_t size_of_value = mover_.source_size();
    const Tile window{workspace, distance_ * size_of_value, stride_ * size_of_value};
    const Tile packed = packed_tile(target.start, runs.columns, taken_size_);
    const bool bridges = stride_ <= kLongestBridgedStride;
    const int64_t most = bridges ? kWindowBytes / window.column_step : 1;
    // Runs that interleave are picked out together.
    const int64_t rows = bridges && distance_ < stride_ ? runs.rows : 1;
    for (int64_t run = 0; run < runs.rows; run += rows) {
      for (int64_t done = 0; done < runs.columns; done += most) {
        const int64_t count = std::min(most, runs.columns - done);
        const int64_t spanned = (rows - 1) * distance_ + (count - 1) * stride_ + 1;
        runner.write_runs(position + run * distance_ + done * stride_, 0, {1, spanned}, workspace);
        mover_(window, packed.corner(run, done), rows, count);
      }
    }
  }

 private:
  const BlockPlan& pass_;
  const Bindings& bindings_;
  View counted_;  // the values with elements of one byte, so that offsets are positions
  bool is_along_;
  int64_t distance_;  // from one run to the next
  int64_t stride_;    // within a run
  Mover mover_;
  int64_t taken_size_;
};

}  // namespace

bool ReducedPass::overlaps(const View& result) const {
  return std::ranges::any_of(pass_.accesses(), [&](StepId id) {
    const Step& step = pass_.steps()[id];
    return step.kind == Step::Kind::load && may_overlap(bindings_.operands[step.operand], result);
  });
}

void ReducedPass::reduce(Context& context, const Reducer& reducer, AxisSet axes,
                         const View& result) const {
  const ReducerTraits& traits = reducer.traits();
  // The planner counts the values' bytes, though they are nowhere.
  checked_multiply(values_.size(), size_of(traits.takes));
  pass_.check(context, bindings_);
  // Only exact reductions take a narrower dtype, and their order is free.
  View ordered = values_;
  if (size_of(traits.takes) < ordered.element_size()) ordered.dtype = traits.takes;
  ReductionOrder order(ordered, axes, result, nullptr, traits.takes, traits.folds);

  // Slabs and leaves give the same bits.
  Slabs slabs = cut_slabs(values_, outermost_axis(values_), axes, ordered, context.threads());
  const bool has_small_slabs = !axes[slabs.axis] && slabs.thinnest_bytes <= kSlabBytes;
  const bool has_small_leaves = order.leaf_length() * order.kept().length < kFewestInLeaf;
  const bool suits_leaves =
      pass_.is_sequential() && order.has_contiguous_rows && !(has_small_slabs && has_small_leaves);
  const int64_t most_bytes = kLargestSlabBytes * context.threads();
  // Leaves with gaps would compute each value several times.
  for (size_t axis = 0; axis < values_.rank() && !order.has_contiguous_rows; ++axis) {
    if (slabs.bytes > most_bytes)
      slabs = cut_slabs(values_, axis, axes, ordered, context.threads());
  }
  if (!suits_leaves && slabs.bytes <= most_bytes)
    return reduce_slabs(context, reducer, axes, result, slabs.axis, slabs.thickness);
  const Leaves leaves(context.isa(), pass_, bindings_, values_, order, traits.takes);
  reduce_computed(context, reducer, leaves, order, result);
}

// All slabs have one thickness, so no later one needs more memory. The last may repeat some
// answers.
void ReducedPass::reduce_slabs(Context& context, const Reducer& reducer, AxisSet axes,
                               const View& result, size_t axis, int64_t thickness) const {
  const int64_t layers = values_.shape[axis];
  const int64_t count = values_.size() / layers * thickness;
  const SideScratch memory(context.heap(), count * values_.element_size());
  values_.data = memory.of();
  if (thickness == layers) {
    pass_.write_slab(context, bindings_, {0, count});
    return reduce_elements(context, reducer, values_, axes, result);
  }
  Layout slab(values_);
  Layout part(result);
  slab.shape[axis] = part.shape[axis] = thickness;
  for (int64_t& stride : slab.strides) {
    if (stride > values_.strides[axis]) stride = stride / layers * thickness;
  }
  KeptScratch kept(context);
  for (int64_t done = 0; done < layers; done += thickness) {
    const int64_t begin = std::min(done, layers - thickness);
    part.data = result.data + begin * result.strides[axis] * result.element_size();
    context.checkpoint(done, layers);
    const Unreported one_of_many(context);
    write_slab(kept.context(), axis, {begin, begin + thickness});
    reduce_elements(kept.context(), reducer, slab, axes, part);
  }
}

// A slab is one run of the values for each index of the axes outside its own.
void ReducedPass::write_slab(Context& context, size_t axis, Range layers) const {
  const int64_t first = layers.begin * values_.strides[axis];
  const int64_t length = layers.size() * values_.strides[axis];
  const int64_t distance = values_.shape[axis] * values_.strides[axis];
  const int64_t runs = values_.size() / distance;
  if (runs == 1) return pass_.write_slab(context, bindings_, {first, first + length});
  const Split split =
      context.split(runs, static_cast<double>(runs * length) * pass_.nanoseconds_per_element());
  const Scratch scratch(context.heap(), pass_.workspace_bytes(), split.workers);
  context.parallel_for(split, [&](Range some, int worker) {
    BlockRunner(pass_, bindings_, scratch.of(worker))
        .write_runs(first + some.begin * distance, distance, {some.size(), length},
                    values_.data + some.begin * length * values_.element_size());
  });
}

}  // namespace tensor::fusion
