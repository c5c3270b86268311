#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "linalg/factor.h"

namespace tensor::linalg {

Ref<tensor::Factor> banded_lu(Context& context, const View& bands, tsr_align align, int64_t below,
                              uint32_t flags);
Ref<tensor::Factor> banded_cholesky(Context& context, const View& bands, tsr_align align,
                                    uint32_t flags);

}  // namespace tensor::linalg
