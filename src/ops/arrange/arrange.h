#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

// Views.
Ref<Tensor> flip(const Tensor& x, AxisList axes);
Ref<Tensor> sliding_window_view(const Tensor& x, int64_t axis, int64_t length);

Ref<Tensor> concat(Context& context, Tensors tensors, int64_t axis);
Ref<Tensor> stack(Context& context, Tensors tensors, int64_t axis);
Ref<Tensor> roll(Context& context, const View& x, int64_t shift, int64_t axis);

Ref<Tensor> tile(Context& context, const View& x, Extents repetitions);
Ref<Tensor> repeat(Context& context, const View& x, const View& repeats, int64_t axis);

// `value` may be null.
Ref<Tensor> pad(Context& context, const View& x, Extents widths, tsr_pad_mode mode,
                const Tensor* value);

Ref<Tensor> tril(Context& context, const View& x, int64_t k);
Ref<Tensor> triu(Context& context, const View& x, int64_t k);

// x back to front along an axis.
Layout reversed(const View& x, size_t axis);

}  // namespace tensor
