#pragma once

#include "base/ref.h"
#include "core/tensor.h"
#include "linalg/banded/operand.h"
#include "runtime/context.h"

namespace tensor::linalg {

Ref<Tensor> banded_matmul(Context& context, const BandedOperand& matrix, const View& x);
void banded_matmul_into(Context& context, const BandedOperand& matrix, const View& x,
                        Tensor& result);

// The 1-norm of the matrix at each place in `batch`, as float64, summed in the precision of
// `dtype`.
Ref<Tensor> one_norms(Context& context, const Bands& bands, Extents batch, DType dtype);

}  // namespace tensor::linalg
