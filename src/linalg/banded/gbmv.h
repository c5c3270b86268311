#pragma once

#include "base/ref.h"
#include "core/tensor.h"
#include "linalg/banded/operand.h"
#include "runtime/context.h"

namespace tensor::linalg {

Ref<Tensor> banded_matmul(Context& context, const BandedOperand& matrix, const View& x);
void banded_matmul_into(Context& context, const BandedOperand& matrix, const View& x,
                        Tensor& result);

// Raises zeros to the 1-norm of the matrix at each row-major position of `shape`, summed in the
// precision of `dtype`.
void langb(Context& context, const Bands& bands, Extents shape, DType dtype, double* norms);

}  // namespace tensor::linalg
