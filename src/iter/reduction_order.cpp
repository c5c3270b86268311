#include "iter/reduction_order.h"

#include <algorithm>

namespace tensor {
namespace {

// Leaves that go through a buffer are shorter, so that several runs fit in it together.
constexpr int64_t kGatheredRunBytes = kLeafRunBytes / 8;

bool is_packed_narrow_matrix(const View& x, const Loop& reduced, const Loop& row) {
  const int64_t row_bytes = row.length * x.element_size();
  return row.step(x) == x.element_size() && reduced.step(x) == row_bytes &&
         row_bytes < kFoldableRowBytes && reduced.length >= kFoldedRows;
}

size_t inner_level(const LoopPlan& loops, int64_t element_size) {
  size_t chosen = 0;
  for (size_t level = 1; level < loops.size() && loops[chosen].length * element_size < kNarrowBytes;
       ++level) {
    if (loops[level].length > loops[chosen].length) chosen = level;
  }
  return chosen;
}

}  // namespace

Loop take_inner_loop(LoopPlan& loops, int64_t element_size) {
  return loops.take(inner_level(loops, element_size));
}

ReductionOrder::ReductionOrder(const View& x, AxisSet axes, const View& result,
                               const View* positions, DType takes, bool may_fold)
    : leaves(x.shape, axes),
      panels(x.shape, ~axes),
      widest(std::max(x.element_size(), size_of(takes))) {
  leaves.outer.simplify(x, positions != nullptr ? *positions : x);
  leaves.columns = take_inner_loop(leaves.outer, widest);

  // Whether kept axes really merge depends on the result's strides, which must not show in the
  // bits.
  panels.outer.follow(x);
  const bool folds = may_fold && x.dtype == takes && panels.outer.size() == 1 &&
                     is_packed_narrow_matrix(x, reduced(), panels.outer[0]);
  LoopPlan kept_in_x = panels.outer;
  kept_in_x.merge(x);
  const Loop inner = take_inner_loop(kept_in_x, widest);
  panels.outer.merge(x, result);
  panels.columns = take_inner_loop(panels.outer, widest);

  const int64_t step = reduced().step(x);
  is_denser = step != 0 && (step < inner.step(x) || inner.step(x) == 0);
  has_contiguous_runs = step == x.element_size();
  choose_sweep(inner.length);
  if (folds) sweep = Sweep::folded;
  cut_leaves();

  is_reversed = positions != nullptr && reduced().step(*positions) < 0;
  if (is_reversed) leaves.columns.indices_per_turn *= -1;
  const Loop& row = sweep == Sweep::along ? reduced() : kept();
  has_contiguous_rows = row.length == 1 || row.step(x) == x.element_size();
}

void ReductionOrder::choose_sweep(int64_t kept_length) {
  const bool along = sweeps_along(reduced().length, kept_length, widest, is_denser);
  sweep = along ? Sweep::along : Sweep::across;
}

void ReductionOrder::cut_leaves() {
  int64_t length = sweep == Sweep::folded ? kLeafRows * kFoldedRows : kLeafRows;
  if (sweep == Sweep::along)
    length = (has_contiguous_runs ? kLeafRunBytes : kGatheredRunBytes) / widest;
  leaves.cut({1, length});
}

}  // namespace tensor
