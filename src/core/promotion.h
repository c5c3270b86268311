#pragma once

#include "core/dtype.h"

namespace tensor {

// NumPy 2's result type for two tensors.
DType promote(DType a, DType b);

// The result type for a tensor and a plain scalar, of which only the kind counts.
DType promote_with_scalar(DType tensor, DType scalar);

// Refuses to write `computed` values to a result of a lower kind, as NumPy's `out=` does.
inline void require_castable(DType computed, DType result) {
  if (kind_of(result) < kind_of(computed)) {
    fail(TSR_UNSUPPORTED_DTYPE, "cannot write ", computed, " values to a result of ", result,
         " without an explicit cast");
  }
}

}  // namespace tensor
