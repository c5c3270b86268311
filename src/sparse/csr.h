#pragma once

#include <array>
#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"
#include "sparse/sparse.h"

namespace tensor {

Ref<Sparse> from_csr(Context& context, const View& offsets, const View& columns,
                     const Tensor& values, int64_t column_count);

// The offsets, columns and values of the coalesced matrix. Those not wanted are left null.
std::array<Ref<Tensor>, 3> to_csr(Context& context, const Sparse& sparse,
                                  const std::array<bool, 3>& wanted);

}  // namespace tensor
