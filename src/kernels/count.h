#pragma once

#include "base/isa.h"
#include "kernels/reduce.h"

namespace tensor::kernels {

// They count true bools, as int64. `across` takes at most 255 runs.
ReduceKernels count_kernels(Isa isa);

}  // namespace tensor::kernels
