#pragma once

#include <cstdint>
#include <string>

#include "linalg/blas/trsm.h"
#include "linalg/safeguards/latrs.h"

namespace tensor::linalg {

// TSR_SINGULAR, naming the first matrix with a zero on its diagonal and the first such row.
PivotRange require_nonsingular(const Context& context, const Triangles& triangles);

// How an error names the matrix at a row-major position of a batch.
std::string matrix_name(Extents batch, int64_t position);

}  // namespace tensor::linalg
