#pragma once

#include "core/layout.h"
#include "fusion/blocks.h"
#include "runtime/context.h"

namespace tensor::fusion {

// Both take a plan whose loops are not empty.

// Throws if any element has no answer, so that nothing need be written first.
// Returns the share of the running stage that it took.
[[nodiscard]] double check_blocks(Context& context, const BlockPlan& plan);

// Writes every block to a result that has the answer's dtype.
void write_blocks(Context& context, const BlockPlan& plan, const View& result);

}  // namespace tensor::fusion
