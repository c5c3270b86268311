#pragma once

#include "core/layout.h"
#include "runtime/context.h"

namespace tensor {

// Writes a row-major float64 F for each of the square matrices, such that F F^T is that covariance.
// It is Cholesky's factor of the correlations, with pivoting, so it exists for singular ones and
// ignores the units. Seeded streams depend on its bits, so it shares nothing with linalg, whose
// bits vary with the CPU.
void find_roots(Context& context, const View& covariance, const View& roots);

}  // namespace tensor
