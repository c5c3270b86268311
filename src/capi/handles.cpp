#include <algorithm>
#include <span>

#include "capi/boundary.h"

using namespace tensor;
using namespace tensor::capi;

void tsr_retain(tsr_tensor* x) {
  if (x != nullptr) object_of(x)->retain();
}

void tsr_release(tsr_tensor* x) { release(x); }

void tsr_release_many(size_t count, tsr_tensor* const* tensors) {
  if (tensors == nullptr) return;
  for (tsr_tensor* x : std::span(tensors, count)) release(x);
}

tsr_dtype tsr_dtype_of(const tsr_tensor* x) {
  return x != nullptr ? static_cast<tsr_dtype>(object_of(x)->dtype) : 0;
}

int32_t tsr_rank(const tsr_tensor* x) {
  return x != nullptr ? static_cast<int32_t>(object_of(x)->rank()) : 0;
}

const int64_t* tsr_shape(const tsr_tensor* x) {
  return x != nullptr ? object_of(x)->shape.data() : nullptr;
}

const int64_t* tsr_strides(const tsr_tensor* x) {
  return x != nullptr ? object_of(x)->strides.data() : nullptr;
}

int64_t tsr_size(const tsr_tensor* x) { return x != nullptr ? object_of(x)->size() : 0; }

void* tsr_data(const tsr_tensor* x) { return x != nullptr ? object_of(x)->data : nullptr; }

int32_t tsr_is_writable(const tsr_tensor* x) {
  return x != nullptr && object_of(x)->is_writable() ? 1 : 0;
}

int32_t tsr_is_contiguous(const tsr_tensor* x) {
  return x != nullptr && object_of(x)->is_contiguous() ? 1 : 0;
}

void tsr_describe(const tsr_tensor* x, tsr_description* description) {
  if (description == nullptr) return;
  description->dtype = tsr_dtype_of(x);
  description->rank = tsr_rank(x);
  description->is_writable = tsr_is_writable(x);
  description->is_contiguous = tsr_is_contiguous(x);
  description->size = tsr_size(x);
  description->data = tsr_data(x);
  std::copy_n(tsr_shape(x), description->rank, description->shape);
  std::copy_n(tsr_strides(x), description->rank, description->strides);
}
