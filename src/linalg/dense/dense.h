#pragma once

#include <array>
#include <cstdint>

#include "linalg/factor/square_factor.h"

namespace tensor::linalg {

Ref<SquareFactor> lu(Context& context, const View& matrix, uint32_t flags);
Ref<SquareFactor> cholesky(Context& context, const View& matrix, uint32_t flags);

Ref<Tensor> solve_dense(Context& context, const View& matrix, const View& rhs, uint32_t flags);
void solve_dense_into(Context& context, const View& matrix, const View& rhs, uint32_t flags,
                      Tensor& result);
Ref<Tensor> inv(Context& context, const View& matrix, uint32_t flags);
void inv_into(Context& context, const View& matrix, uint32_t flags, Tensor& result);

Ref<Tensor> det(Context& context, const View& matrix);
std::array<Ref<Tensor>, 2> slogdet(Context& context, const View& matrix);

}  // namespace tensor::linalg
