#include "capi/boundary.h"
#include "ops/copy.h"
#include "ops/host_buffer.h"

using namespace tensor;
using namespace tensor::capi;

tsr_error* tsr_empty(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape,
                     tsr_tensor** out) {
  return produce_handle(out, [&] {
    return Tensor::empty(unwrap(context).heap(), checked_dtype(dtype), shape_of(rank, shape));
  });
}

tsr_error* tsr_zeros(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape,
                     tsr_tensor** out) {
  return produce_handle(out, [&] {
    return Tensor::zeros(unwrap(context).heap(), checked_dtype(dtype), shape_of(rank, shape));
  });
}

tsr_error* tsr_number(tsr_context* context, tsr_dtype dtype, const void* value, tsr_tensor** out) {
  return produce_handle(out, [&] {
    return Tensor::number(unwrap(context).heap(), checked_dtype(dtype), required(value, "value"));
  });
}

tsr_error* tsr_wrap(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape,
                    const int64_t* strides, void* base, size_t bytes, size_t byte_offset,
                    uint32_t flags, tsr_deleter deleter, void* owner, tsr_tensor** out) {
  return produce_handle(out, [&] {
    require_known_flags(flags, TSR_WRAP_READ_ONLY);
    const Access access = (flags & TSR_WRAP_READ_ONLY) != 0 ? Access::read_only : Access::writable;
    return Tensor::wrap(unwrap(context).heap(), checked_dtype(dtype), shape_of(rank, shape),
                        strides, {base, bytes, byte_offset, access, deleter, owner});
  });
}

tsr_error* tsr_from_buffer(tsr_context* context, tsr_dtype dtype, int32_t rank,
                           const int64_t* shape, const void* data, size_t bytes, tsr_tensor** out) {
  return produce(out, [&] {
    return from_buffer(unwrap(context), checked_dtype(dtype), shape_of(rank, shape), data, bytes);
  });
}

tsr_error* tsr_to_buffer(tsr_context* context, const tsr_tensor* x, void* data, size_t bytes) {
  return perform([&] { to_buffer(unwrap(context), unwrap(x, "x"), data, bytes); });
}

tsr_error* tsr_read_elements(tsr_context* context, const tsr_tensor* x, int64_t first, void* data,
                             size_t bytes) {
  return perform([&] { read_elements(unwrap(context), unwrap(x, "x"), first, data, bytes); });
}

tsr_error* tsr_write_elements(tsr_context* context, const void* data, size_t bytes, int64_t first,
                              tsr_tensor* result) {
  return perform(
      [&] { write_elements(unwrap(context), data, bytes, first, unwrap(result, "result")); });
}

tsr_error* tsr_copy(tsr_context* context, const tsr_tensor* x, tsr_tensor** out) {
  return produce(out, [&] { return copy(unwrap(context), unwrap(x, "x")); });
}

tsr_error* tsr_copy_into(tsr_context* context, const tsr_tensor* x, tsr_tensor* result) {
  return perform([&] { copy_into(unwrap(context), unwrap(x, "x"), unwrap(result, "result")); });
}

tsr_error* tsr_cast(tsr_context* context, const tsr_tensor* x, tsr_dtype dtype, tsr_tensor** out) {
  return produce(out, [&] { return cast(unwrap(context), unwrap(x, "x"), checked_dtype(dtype)); });
}

tsr_error* tsr_cast_into(tsr_context* context, const tsr_tensor* x, tsr_tensor* result) {
  return perform([&] { cast_into(unwrap(context), unwrap(x, "x"), unwrap(result, "result")); });
}
