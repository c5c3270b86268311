#pragma once

#include <cstdint>

#include "base/ref.h"
#include "core/layout.h"
#include "core/tensor.h"

namespace tensor {

Ref<Tensor> view_as_real(const Tensor& x);
Ref<Tensor> view_as_complex(const Tensor& x);
Ref<Tensor> real(const Tensor& x);
Ref<Tensor> imag(const Tensor& x);

Ref<Tensor> slice(const Tensor& x, int64_t axis, int64_t start, int64_t stop, int64_t step);
Ref<Tensor> select(const Tensor& x, int64_t axis, int64_t index);
Ref<Tensor> permute(const Tensor& x, AxisList axes);
Ref<Tensor> broadcast_to(const Tensor& x, Extents shape);
Ref<Tensor> squeeze(const Tensor& x, AxisList axes);
Ref<Tensor> unsqueeze(const Tensor& x, int64_t axis);

// `shape` with its -1 worked out, checked to hold as many elements as x.
Dims resolve_shape(const View& x, Extents shape);

// x in a resolved shape, or null if strides cannot express that.
Ref<Tensor> try_view_as(const Tensor& x, Extents shape);

}  // namespace tensor
