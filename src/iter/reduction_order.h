#pragma once

// The order in which a reduction meets its elements. It follows from the input's dtype, shape and
// strides alone, and every constant here and in the source file shows in the bits of a sum.

#include <cstdint>

#include "core/layout.h"
#include "iter/tiling.h"
#include "kernels/reduce.h"

namespace tensor {

// A loop shorter than this cannot fill the widest vector.
inline constexpr int64_t kNarrowBytes = 64;

// Each accumulator takes this many terms in sequence, which keeps rounding errors near a tree's.
inline constexpr int64_t kLeafRows = 32;
inline constexpr int64_t kLeafRunBytes = kLeafRows * 4 * kernels::kAccumulatorBytes;

// Rows shorter than the kernel's strip of vectors are worth folding.
inline constexpr int64_t kFoldableRowBytes = 128;

// Enough narrow rows to make a long one.
inline constexpr int64_t kFoldedRows = 128;

enum class Sweep : uint8_t {
  along,   // vectors run along the reduced loop
  across,  // vectors run across the results
  folded,  // across kFoldedRows packed, narrow rows at a time, whose totals are then halved to one
};

// The choice between the first two, from the lengths of the inner loops.
constexpr bool sweeps_along(int64_t reduced, int64_t kept, int64_t element_size,
                            bool reduced_is_denser) {
  if (kept * element_size < kNarrowBytes) return reduced > kept;
  return reduced_is_denser && reduced * element_size >= kernels::kAccumulatorBytes;
}

// Takes the densest loop that is worth vectorising or, failing that, the longest.
Loop take_inner_loop(LoopPlan& loops, int64_t element_size);

struct ReductionOrder {
  // Only x's layout counts. If there are `positions`, they rise along each leaf.
  ReductionOrder(const View& x, AxisSet axes, const View& result, const View* positions,
                 DType takes, bool may_fold);

  // The inner loops of the two kinds, which every leaf spans.
  const Loop& reduced() const { return leaves.columns; }
  const Loop& kept() const { return panels.columns; }
  int64_t leaf_length() const { return leaves.size().columns; }

  // What to add to x's offsets among the leaves.
  int64_t shift(const View& x) const {
    return is_reversed ? (1 - reduced().length) * reduced().step(x) : 0;
  }

  Tiling leaves;   // the reduced loops; each tile makes one partial result
  Tiling panels;   // the kept loops, which may be cut anyhow
  int64_t widest;  // the larger element size, of the input and of what it is cast to
  Sweep sweep;
  bool is_denser;            // whether the reduced loop is, than the kept one
  bool has_contiguous_runs;  // along the reduced loop
  bool has_contiguous_rows;  // along the loop that vectors run along
  bool is_reversed = false;

 private:
  void choose_sweep(int64_t kept_length);
  void cut_leaves();
};

}  // namespace tensor
