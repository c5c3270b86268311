#pragma once

// When no reduction crosses the first axis, as in a layer norm, a run takes a slice of that axis
// through all its stages while it is in cache.

#include "fusion/plan.h"

namespace tensor::fusion {

// Leaves `slicing` empty unless the plan allows it and gains by it.
void plan_slicing(Plan& plan, const Graph& graph, std::span<const View> operands);

}  // namespace tensor::fusion
