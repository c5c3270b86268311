#pragma once

#include "core/layout.h"
#include "linalg/blas/trsm.h"
#include "runtime/context.h"

namespace tensor::linalg {

// Whether solving each column on its own beats packing the triangles for strips of them.
bool suits_unpacked_gbtrs(const Triangles& triangles, const View& solution);

// As TrsmPair, for triangles that are, or are the adjoints of, BlockedGbtrf's factors.
void gbtrs_unpacked(Context& context, const Triangles& first, const Triangles& second,
                    const View& rhs, const View& solution);

}  // namespace tensor::linalg
