#pragma once

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "linalg/banded/operand.h"
#include "runtime/context.h"

namespace tensor::linalg {

// `flags` are those for singular matrices.
Ref<Tensor> solve_banded(Context& context, const BandedOperand& matrix, const View& rhs,
                         uint32_t flags);
void solve_banded_into(Context& context, const BandedOperand& matrix, const View& rhs,
                       uint32_t flags, Tensor& result);

}  // namespace tensor::linalg
