#pragma once

#include <cstdint>

#include "linalg/banded/bands.h"
#include "linalg/systems.h"

namespace tensor::linalg {

// Factors bands, solves with them in `computed`, and keeps nothing. The bands are read before the
// result is written, so the two may overlap. `flags` are those for singular matrices.
void factor_and_solve(Context& context, const Bands& bands, const Sides& sides, DType computed,
                      uint32_t flags);

}  // namespace tensor::linalg
