#pragma once

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "linalg/banded_operand.h"
#include "runtime/context.h"

namespace tensor::linalg {

Ref<Tensor> solve_banded(Context& context, const BandedOperand& matrix, const View& rhs);
void solve_banded_into(Context& context, const BandedOperand& matrix, const View& rhs,
                       Tensor& result);

}  // namespace tensor::linalg
