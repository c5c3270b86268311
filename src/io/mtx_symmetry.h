#pragma once

// Checks that one triangle of a matrix gives the rest, and names a cell where it does not. NaN
// counts as equal to NaN, and -0 to 0.

#include "core/layout.h"
#include "io/mtx_header.h"
#include "runtime/context.h"
#include "sparse/pattern.h"

namespace tensor::io {

void require_symmetry(Context& context, const MtxHeader& header, const View& matrix);

// `pattern` is in row-major order without repeats. `values` are contiguous, in the header's dtype.
void require_symmetry(const MtxHeader& header, const Pattern& pattern, const View& values);

}  // namespace tensor::io
