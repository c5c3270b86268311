#include <bit>

#include "linalg/blas/matmul.h"
#include "linalg/dense/dense.h"
#include "linalg/functions/functions.h"
#include "linalg/workspace/driver.h"
#include "ops/copy.h"

namespace tensor::linalg {

// By squaring, from the exponent's highest bit. 16-bit floats are rounded once.
Ref<Tensor> matrix_power(Context& context, const View& matrix, int64_t exponent) {
  require_squares(matrix, "matrix");
  const DType dtype = exponent < 0 ? inexact(matrix.dtype) : matrix.dtype;
  if (exponent == 0 || matrix.size() == 0) {
    Ref<Tensor> identity = Tensor::zeros(context.heap(), dtype, matrix.shape);
    if (identity->size() > 0) set_unit_diagonal(context, *identity);
    return identity;
  }
  const uint64_t bits = exponent < 0 ? 0 - static_cast<uint64_t>(exponent) : exponent;
  const int squarings = static_cast<int>(std::bit_width(bits)) - 1;
  Phases phases(context, squarings + std::popcount(bits) - (exponent < 0 ? 0 : 0.9));
  phases.next(exponent < 0 ? 0 : 0.1);
  Ref<Tensor> base = cast(context, matrix, computed_as(dtype));
  if (exponent < 0) {
    phases.next(1);
    inv_into(context, *base, 0, *base);
  }
  Ref<Tensor> power = base;
  for (int bit = squarings; bit-- > 0;) {
    phases.next(1);
    power = matmul(context, *power, *power, 0);
    if ((bits >> bit & 1) == 0) continue;
    phases.next(1);
    power = matmul(context, *power, *base, 0);
  }
  return power->dtype == dtype ? power : cast(context, *power, dtype);
}

}  // namespace tensor::linalg
