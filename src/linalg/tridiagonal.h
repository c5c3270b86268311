#pragma once

#include "linalg/bands.h"
#include "runtime/context.h"

namespace tensor::linalg {

// Solves tridiagonal systems that each have their own matrix and one right-hand side, eliminating
// in both at once. `solution` is [..., N, 1] and not empty; the operands broadcast to it and do not
// overlap it, unless `rhs` is exactly it.
//
// Returns false if a pivot is zero. A lone system's solution is then unchanged, but a batch's may
// be partly written.
bool try_solve_tridiagonal(Context& context, const Bands& bands, const View& rhs,
                           const View& solution, DType computed);

}  // namespace tensor::linalg
