#pragma once

#include "linalg/blas/gemm_routes.h"

namespace tensor::linalg {

// For an assigned product of floats that overflowed somewhere. Elements that are not finite are
// summed again with room to spare, so that they stay so only if their values or operands are.
void repair_overflow(const Context& context, const GemmProblem& problem, DType computed);

}  // namespace tensor::linalg
