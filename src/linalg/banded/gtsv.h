#pragma once

#include "core/layout.h"
#include "linalg/banded/bands.h"
#include "runtime/context.h"

namespace tensor::linalg {

// Whether a failure may leave the result partly written.
enum class Result : bool { is_new, is_the_callers };

// Solves each system for its one right-hand side, with no factors kept. `solution` is [..., N, 1],
// is not empty, and does not overlap the bands. `rhs` is exactly it or apart from it. Returns
// false, with the caller's result as it was, if a matrix is singular or many need the care of
// factors.
bool try_gtsv(Context& context, const Bands& bands, const View& rhs, const View& solution,
              DType computed, uint32_t flags, Result kind);

}  // namespace tensor::linalg
