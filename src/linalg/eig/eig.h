#pragma once

#include <array>
#include <cstdint>

#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor::linalg {

// The eigenvalues of any square matrices and, if they are wanted, the vectors.
std::array<Ref<Tensor>, 2> eig(Context& context, const View& matrix, uint32_t flags,
                               bool wants_vectors);

}  // namespace tensor::linalg
