#pragma once

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

// `weights` may be null.
Ref<Tensor> bincount(Context& context, const View& x, const View* weights, int64_t min_length);

}  // namespace tensor
