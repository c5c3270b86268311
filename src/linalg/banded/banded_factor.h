#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "linalg/banded/gbtf2.h"
#include "linalg/factor/factor.h"

namespace tensor::linalg {

// A factor that is not vetted yet. `held` is `batch`, with 1 where the matrices only repeat.
Ref<tensor::Factor> factor_bands(Context& context, const Bands& matrix, Extents batch, Extents held,
                                 DType dtype, Method method, BandForm form);

Ref<tensor::Factor> banded_lu(Context& context, const View& bands, tsr_align align, int64_t below,
                              uint32_t flags);
Ref<tensor::Factor> banded_cholesky(Context& context, const View& bands, tsr_align align,
                                    uint32_t flags);

}  // namespace tensor::linalg
