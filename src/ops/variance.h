#pragma once

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

enum class Spread : bool { variance, standard_deviation };

Ref<Tensor> spread(Context& context, Spread kind, const View& x, AxisList axes, double correction,
                   uint32_t flags);

}  // namespace tensor
