#pragma once

#include "core/layout.h"
#include "linalg/blas/triangle.h"
#include "runtime/context.h"

namespace tensor::linalg {

// A triangle at each position of some batch axes.
struct Triangles {
  Triangle first;
  bool upper;
  bool conjugated;
  View batch;  // the batch axes alone, with the elements' dtype

  Triangles adjoint() const {
    const Triangle turned{first.elements.transposed(), first.order, first.bandwidth,
                          first.unit_diagonal, first.pivoting.adjoint()};
    return {turned, !upper, !conjugated, batch};
  }
};

// Solves with every triangle, none of which has a zero pivot. `solution` is [..., N, M] and not
// empty. The other two broadcast to it and do not overlap it, unless `rhs` is exactly it. Nothing
// is written if this throws, unless it was cancelled.
void trsm(Context& context, const Triangles& triangles, const View& rhs, const View& solution,
          DType computed);

// Solves with `first` and then with `second`, in the solution's dtype and on the same terms.
void trsm_twice(Context& context, const Triangles& first, const Triangles& second, const View& rhs,
                const View& solution);

// The two halves of `trsm`, for a caller that must take all its memory before it writes. The
// scratch starts on a cache line.
size_t trsm_scratch_bytes(Context& context, const Triangles& triangles, const View& rhs,
                          const View& solution, DType computed);
void trsm(Context& context, const Triangles& triangles, const View& rhs, const View& solution,
          DType computed, std::byte* scratch);

}  // namespace tensor::linalg
