#pragma once

#include <tensor.h>

#include <cstdint>
#include <optional>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor::linalg {

// The triangles of a solve as the caller gave them: bands if there is an alignment, else dense.
struct TriangularOperand {
  const View& elements;
  std::optional<tsr_align> align;
  uint32_t flags;
};

Ref<Tensor> triangular_solve(Context& context, const TriangularOperand& matrix, const View& rhs);
void triangular_solve_into(Context& context, const TriangularOperand& matrix, const View& rhs,
                           Tensor& result);

}  // namespace tensor::linalg
