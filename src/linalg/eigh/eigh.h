#pragma once

// Hermitian eigenproblems. Each gives values and vectors, and leaves out what is not wanted.

#include <tensor.h>

#include <array>
#include <cstdint>

#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor::linalg {

struct EighRequest {
  int64_t first;
  int64_t count;
  uint32_t flags;
  bool wants_vectors;
};

using Eigenpairs = std::array<Ref<Tensor>, 2>;

Eigenpairs eigh(Context& context, const View& matrix, const EighRequest& request);
Eigenpairs eigh_generalized(Context& context, const View& a, const View& b,
                            const EighRequest& request);
Eigenpairs eigh_banded(Context& context, const View& bands, tsr_align align,
                       const EighRequest& request);
Eigenpairs eigh_tridiagonal(Context& context, const View& diagonal, const View& lower,
                            const EighRequest& request);

}  // namespace tensor::linalg
