#pragma once

// Copies to and from packed host memory, which is borrowed for one call and may have any alignment.

#include <cstddef>
#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

Ref<Tensor> from_buffer(Context& context, DType dtype, Extents shape, const void* data,
                        size_t bytes);
void to_buffer(Context& context, const Tensor& x, void* data, size_t bytes);

void read_elements(Context& context, const Tensor& x, int64_t first, void* data, size_t bytes);
void write_elements(Context& context, const void* data, size_t bytes, int64_t first,
                    Tensor& result);

}  // namespace tensor
