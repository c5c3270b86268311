#include "fusion/reduction.h"

#include <algorithm>

#include "base/machine.h"
#include "core/overlap.h"
#include "fusion/runner.h"
#include "runtime/scratch.h"

namespace tensor::fusion {
namespace {

// For each thread. It stays in the second-level cache while the inputs pass through.
constexpr int64_t kSlabBytes = kL2Bytes / 4;

// A leaf of fewer values spends its time on starting the pass.
constexpr int64_t kFewestInLeaf = 2048;

// Values that the reducer takes in another dtype go through a buffer of this size.
constexpr int64_t kCastBytes = 8192;

// Computes leaves whose rows are runs of the values.
class Leaves final : public LeafSource {
 public:
  Leaves(Isa isa, const BlockPlan& pass, const Bindings& bindings, const View& values,
         const ReductionOrder& order, DType takes)
      : pass_(pass),
        bindings_(bindings),
        values_(values),
        is_along_(order.sweep == Sweep::along),
        distance_((is_along_ ? order.kept() : order.reduced()).step(values) /
                  values.element_size()),
        cast_(values.dtype != takes ? kernels::cast_kernel(isa, values.dtype, takes) : nullptr),
        taken_size_(size_of(takes)),
        counted_{nullptr, DType::uint8, values.shape, values.strides} {}

  double nanoseconds_per_element() const override { return pass_.nanoseconds_per_element(); }
  size_t workspace_bytes() const override { return kCastBytes + pass_.workspace_bytes(); }

  void compute(const LeafPlace& place, TileSize size, const Tile& target,
               std::byte* workspace) const override {
    BlockRunner runner(pass_, bindings_, workspace + kCastBytes);
    const int64_t position = place.offset(counted_);
    TileSize runs = is_along_ ? size : TileSize{size.columns, size.rows};
    if (cast_ == nullptr) return runner.write_runs(position, distance_, runs, target.start);

    if (distance_ == runs.columns) runs = {1, runs.rows * runs.columns};
    const int64_t most = kCastBytes / values_.element_size();
    for (int64_t run = 0; run < runs.rows; ++run) {
      for (int64_t done = 0; done < runs.columns; done += most) {
        const int64_t count = std::min(most, runs.columns - done);
        runner.write_runs(position + run * distance_ + done, 0, {1, count}, workspace);
        cast_(&workspace, target.start + (run * runs.columns + done) * taken_size_, count);
      }
    }
  }

 private:
  const BlockPlan& pass_;
  const Bindings& bindings_;
  const View& values_;
  bool is_along_;
  int64_t distance_;  // from one run to the next, in elements
  kernels::MapKernel cast_;
  int64_t taken_size_;
  View counted_;  // the values with elements of one byte, so that offsets are positions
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

  // A slab is thick enough for its axis not to count as narrow, which would change the order.
  const size_t axis = outermost_axis(values_);
  const int64_t layer_bytes = values_.strides[axis] * values_.element_size();
  const int64_t thinnest = ceil_divide(kNarrowBytes, ordered.element_size());
  const bool has_small_slabs = !axes[axis] && layer_bytes <= kSlabBytes / thinnest;
  const bool has_small_leaves = order.leaf_length() * order.kept().length < kFewestInLeaf;
  if (pass_.is_sequential() && order.has_contiguous_rows &&
      !(has_small_slabs && has_small_leaves)) {
    const Leaves leaves(context.isa(), pass_, bindings_, values_, order, traits.takes);
    return reduce_computed(context, reducer, leaves, order, result);
  }
  const int64_t thickness = std::max(thinnest, kSlabBytes * context.threads() / layer_bytes);
  reduce_slabs(context, reducer, axes, result, axis, axes[axis] ? values_.shape[axis] : thickness);
}

// All slabs have one thickness, so no later one needs more memory. The last may repeat some
// answers.
void ReducedPass::reduce_slabs(Context& context, const Reducer& reducer, AxisSet axes,
                               const View& result, size_t axis, int64_t thickness) const {
  const int64_t layers = values_.shape[axis];
  thickness = even_thickness(layers, thickness);
  const int64_t in_layer = values_.strides[axis];
  const SideScratch memory(context.heap(), thickness * in_layer * values_.element_size());
  values_.data = memory.of();
  if (thickness == layers) {
    pass_.write_slab(context, bindings_, {0, layers * in_layer});
    return reduce_elements(context, reducer, values_, axes, result);
  }
  Layout slab(values_);
  Layout part(result);
  slab.shape[axis] = part.shape[axis] = thickness;
  KeptScratch kept(context);
  for (int64_t done = 0; done < layers; done += thickness) {
    const int64_t begin = std::min(done, layers - thickness);
    part.data = result.data + begin * result.strides[axis] * result.element_size();
    context.checkpoint(done, layers);
    const Unreported one_of_many(context);
    pass_.write_slab(kept.context(), bindings_, {begin * in_layer, (begin + thickness) * in_layer});
    reduce_elements(kept.context(), reducer, slab, axes, part);
  }
}

}  // namespace tensor::fusion
