#include "iter/reduction_order.h"

#include <algorithm>
#include <array>

#include "kernels/reduce.h"

namespace tensor {
namespace {

// Each accumulator takes this many terms in sequence, which keeps rounding errors near a tree's.
constexpr int64_t kLeafRows = 32;
constexpr int64_t kLeafRunBytes = kLeafRows * 4 * kernels::kAccumulatorBytes;

// Leaves that go through a buffer are shorter, so that several runs fit in it together.
constexpr int64_t kGatheredRunBytes = kLeafRunBytes / 8;

// Rows shorter than the kernel's strip of vectors are worth folding.
constexpr int64_t kFoldableRowBytes = 128;

bool is_packed_narrow_matrix(const Loop& reduced, const LoopNest& kept, int64_t element_size) {
  if (kept.loops().size() != 1) return false;
  const Loop& row = kept.loops()[0];
  return row.steps[0] == element_size && reduced.steps[0] == row.length * element_size &&
         reduced.steps[0] < kFoldableRowBytes && reduced.length >= kFoldedRows;
}

Sweep choose_sweep(const Loop& reduced, const View& x, AxisSet axes, DType accumulates,
                   bool may_fold) {
  const int64_t size = size_of(accumulates);
  LoopNest nest(x.shape, std::array{&x}, ~axes);
  nest.flip();
  // Asked before merging, since whether kept axes really merge depends on the result's strides.
  if (may_fold && x.dtype == accumulates && is_packed_narrow_matrix(reduced, nest, size))
    return Sweep::folded;

  nest.simplify();
  const Loop kept = take_inner_loop(nest, size);
  if (kept.length * size < kNarrowBytes)
    return reduced.length > kept.length ? Sweep::along : Sweep::across;
  const bool is_denser =
      reduced.steps[0] != 0 && (reduced.steps[0] < kept.steps[0] || kept.steps[0] == 0);
  return is_denser && reduced.length * size >= kernels::kAccumulatorBytes ? Sweep::along
                                                                          : Sweep::across;
}

}  // namespace

Loop take_inner_loop(LoopNest& nest, int64_t element_size) {
  const std::span<const Loop> loops = nest.loops();
  size_t chosen = 0;
  for (size_t index = 1; index < loops.size() && loops[chosen].length * element_size < kNarrowBytes;
       ++index) {
    if (loops[index].length > loops[chosen].length) chosen = index;
  }
  return nest.take(chosen);
}

ReductionOrder choose_order(const Loop& reduced, const View& x, AxisSet axes, DType accumulates,
                            bool may_fold) {
  const Sweep sweep = choose_sweep(reduced, x, axes, accumulates, may_fold);
  int64_t leaf = sweep == Sweep::folded ? kLeafRows * kFoldedRows : kLeafRows;
  if (sweep == Sweep::along) {
    leaf = (reduced.steps[0] == x.element_size() ? kLeafRunBytes : kGatheredRunBytes) /
           size_of(accumulates);
  }
  return {sweep, std::min(leaf, reduced.length)};
}

}  // namespace tensor
