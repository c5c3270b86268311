#pragma once

#include "linalg/substitute.h"

namespace tensor::linalg {

// TSR_SINGULAR, naming the first matrix with a zero on its diagonal and the first such row.
void require_nonsingular(Isa isa, const Triangles& triangles);

}  // namespace tensor::linalg
