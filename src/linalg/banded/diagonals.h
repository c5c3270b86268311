#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor::linalg {

// Diagonals `low` to `high`, both included, and how they are packed.
struct DiagonalChoice {
  int64_t low;
  int64_t high;
  tsr_align align;
};

// The result has the dtype that the two operands promote to.
Ref<Tensor> set_diag(Context& context, const View& matrix, const View& diagonals,
                     const DiagonalChoice& choice);

Ref<Tensor> diag_part(Context& context, const View& matrix, const DiagonalChoice& choice);

}  // namespace tensor::linalg
