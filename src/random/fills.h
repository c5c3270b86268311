#pragma once

#include <cstdint>

#include "core/tensor.h"
#include "random/rng.h"
#include "runtime/context.h"

namespace tensor {

// Each advances `rng` by the size of `result`, or throws and changes neither.
void fill_normal(Context& context, Rng& rng, double mean, double stddev, Tensor& result);
void fill_truncated_normal(Context& context, Rng& rng, double mean, double stddev, double low,
                           double high, Tensor& result);
void fill_uniform(Context& context, Rng& rng, double low, double high, Tensor& result);
void fill_integers(Context& context, Rng& rng, int64_t low, int64_t high, uint32_t flags,
                   Tensor& result);

}  // namespace tensor
