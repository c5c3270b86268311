#pragma once

// The order in which a reduction meets its elements. It follows from the input's dtype, shape and
// strides alone, and every constant here and in the source file shows in the bits of a sum.

#include <cstdint>

#include "core/layout.h"
#include "iter/loop_nest.h"

namespace tensor {

// A loop shorter than this cannot fill the widest vector.
inline constexpr int64_t kNarrowBytes = 64;

// Enough narrow rows to make a long one.
inline constexpr int64_t kFoldedRows = 128;

enum class Sweep : uint8_t {
  along,   // vectors run along the reduced loop
  across,  // vectors run across the results
  folded,  // across kFoldedRows packed, narrow rows at a time, whose totals are then halved to one
};

struct ReductionOrder {
  Sweep sweep;
  int64_t leaf_length;  // how much of the reduced loop makes one partial result
};

// Takes the densest loop that is worth vectorising or, failing that, the longest.
Loop take_inner_loop(LoopNest& nest, int64_t element_size);

// `reduced` is the inner loop over the chosen axes of x, with x as operand 0.
ReductionOrder choose_order(const Loop& reduced, const View& x, AxisSet axes, DType accumulates,
                            bool may_fold = true);

}  // namespace tensor
