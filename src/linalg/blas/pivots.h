#pragma once

#include <cstdint>

#include "linalg/blas/trsm.h"
#include "linalg/safeguards/latrs.h"

namespace tensor::linalg {

// TSR_SINGULAR, naming the first matrix with a zero on its diagonal and the first such row.
PivotRange require_nonsingular(const Context& context, const Triangles& triangles);

}  // namespace tensor::linalg
