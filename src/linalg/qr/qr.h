#pragma once

// QR as tensors, and as a factor to keep.

#include <array>
#include <cstdint>

#include "core/tensor.h"
#include "linalg/factor/factor.h"
#include "runtime/context.h"

namespace tensor::linalg {

// Q, R and the order of the columns, each only if it is wanted.
std::array<Ref<Tensor>, 3> qr(Context& context, const View& matrix, uint32_t flags, bool pivots,
                              std::array<bool, 3> wanted);

class QrFactor final : public Factor {
 public:
  QrFactor(Context& context, const View& matrix, bool pivoted);

  int64_t rows() const { return shape()[shape().size() - 2]; }
  int64_t columns() const { return shape().back(); }

  bool is_pivoted;
  // A Tsqr for each matrix, in cache lines of bytes: [batch..., bytes].
  Ref<Tensor> memory;
  // In float64, [batch..., 2]: R's reciprocal condition number, and that with its columns of
  // length 1.
  Ref<Tensor> rconds;
};

Ref<QrFactor> qr_factor(Context& context, const View& matrix, uint32_t flags);

Ref<Tensor> factor_q(Context& context, const QrFactor& factor, uint32_t flags);
Ref<Tensor> factor_upper(Context& context, const QrFactor& factor);
Ref<Tensor> factor_pivots(Context& context, const QrFactor& factor);
Ref<Tensor> factor_rcond(Context& context, const QrFactor& factor);

Ref<Tensor> factor_apply_q(Context& context, const QrFactor& factor, const View& x, uint32_t flags);
Ref<Tensor> factor_solve(Context& context, const QrFactor& factor, const View& rhs, uint32_t flags);
void factor_solve_into(Context& context, const QrFactor& factor, const View& rhs, uint32_t flags,
                       Tensor& result);

}  // namespace tensor::linalg
