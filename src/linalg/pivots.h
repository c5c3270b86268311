#pragma once

#include "linalg/substitute.h"

namespace tensor::linalg {

// TSR_SINGULAR, naming the first matrix with a zero on its diagonal and the first such row.
void require_nonsingular(const Context& context, const Triangles& triangles);

// The same with TSR_NOT_POSITIVE_DEFINITE, for Cholesky factors that hold a zero in place of the
// root of a pivot that was not positive.
void require_positive_definite(const Context& context, const Triangles& triangles);

}  // namespace tensor::linalg
