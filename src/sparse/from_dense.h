#pragma once

#include "base/ref.h"
#include "core/layout.h"
#include "runtime/context.h"
#include "sparse/sparse.h"

namespace tensor {

// The elements of x that are not zero, in row-major order.
Ref<Sparse> from_dense(Context& context, const View& x);

}  // namespace tensor
