#pragma once

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "ops/number.h"
#include "runtime/context.h"

namespace tensor {

// Refuses values that an integer dtype cannot hold once their fractions are cut off.
void require_representable(Context& context, const View& values, DType dtype);

Ref<Tensor> ones(Context& context, DType dtype, Extents shape);
Ref<Tensor> full(Context& context, DType dtype, Extents shape, const Tensor& value);
Ref<Tensor> eye(Context& context, DType dtype, int64_t rows, int64_t columns, int64_t k);

// `scalar` may have any alignment.
void get_element(const View& x, Extents index, DType dtype, void* scalar);
void set_element(Extents index, Scalar scalar, Tensor& result);

// Vectors of evenly spaced values.
Ref<Tensor> arange(Context& context, DType dtype, double start, double stop, double step);
Ref<Tensor> arange_integers(Context& context, DType dtype, int64_t start, int64_t stop,
                            int64_t step);
Ref<Tensor> linspace(Context& context, DType dtype, double start, double stop, int64_t count,
                     uint32_t flags);

}  // namespace tensor
