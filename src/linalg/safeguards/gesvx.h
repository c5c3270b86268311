#pragma once

// A matrix whose factors were spoilt by its range, its scaling or its precision is equilibrated by
// powers of two and factored again, in double precision. Its solutions are refined, as in LAPACK's
// gesvx. The rest of its batch keeps its factors.

#include <cstdint>

#include "linalg/banded/bands.h"
#include "linalg/factor/square_factor.h"

namespace tensor::linalg {

// `matrix` is the one at this position of `factor`. The new factor is not checked yet.
Equilibrated equilibrate_and_factor(Context& context, const SquareFactor& factor, int64_t position,
                                    const Bands& matrix);

// The matrix in a tensor that is stored as the factor's input was.
Bands stored_matrix(const SquareFactor& factor, const View& stored);

// The part of x, which has `inner` axes after a batch, that a held matrix serves.
Layout part_served(const SquareFactor& factor, int64_t position, const View& x, size_t inner);

// L or U of the matrix as it was given.
Ref<Tensor> unscaled_triangle(Context& context, const Equilibrated& equilibrated, bool upper);

}  // namespace tensor::linalg
