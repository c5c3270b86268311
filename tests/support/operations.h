#pragma once

#include <vector>

#include "support/calls.h"

namespace test {

inline std::vector<tsr_unary_op> unary_ops() { return {TSR_NEGATIVE, TSR_ABS, TSR_SQRT, TSR_CONJ}; }

inline std::vector<tsr_binary_op> binary_ops() {
  return {TSR_ADD, TSR_SUBTRACT, TSR_MULTIPLY, TSR_DIVIDE, TSR_MAXIMUM, TSR_MINIMUM};
}

inline std::vector<tsr_reduce_op> reduce_ops() {
  return {TSR_SUM, TSR_PROD, TSR_MEAN, TSR_MAX, TSR_MIN};
}

inline Tensor broadcast(const tsr_tensor* x, const Shape& shape) {
  return make(tsr_broadcast_to, x, count(shape), shape.data());
}

inline Tensor transposed(const tsr_tensor* x) {
  return make(tsr_permute, x, TSR_ALL_AXES, nullptr);
}

inline Tensor reshaped(const tsr_tensor* x, const Shape& shape) {
  return make(tsr_reshape, nullptr, x, count(shape), shape.data(), 0U);
}

inline Tensor sliced(const tsr_tensor* x, int64_t start, int64_t stop, int64_t step = 1,
                     int32_t axis = 0) {
  return make(tsr_slice, x, axis, start, stop, step);
}

inline Tensor reduced(tsr_context* context, tsr_reduce_op op, const tsr_tensor* x,
                      const std::vector<int32_t>& axes, uint32_t flags = 0) {
  return make(tsr_reduce, context, op, x, count(axes), axes.data(), flags);
}

// 0, 1, 2 and so on, in row-major order.
template <class T = float>
Tensor counting(const Shape& shape, tsr_context* context = nullptr) {
  Tensor x = zeros(kDType<T>, shape, context);
  auto* values = static_cast<T*>(tsr_data(x));
  for (int64_t i = 0, size = tsr_size(x); i < size; ++i) values[i] = static_cast<T>(i);
  return x;
}

}  // namespace test
