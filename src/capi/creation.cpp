#include "ops/creation.h"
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

tsr_error* tsr_ones(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape,
                    tsr_tensor** out) {
  return produce(
      out, [&] { return ones(unwrap(context), checked_dtype(dtype), shape_of(rank, shape)); });
}

tsr_error* tsr_full(tsr_context* context, tsr_dtype dtype, int32_t rank, const int64_t* shape,
                    const tsr_tensor* value, tsr_tensor** out) {
  return produce(out, [&] {
    return full(unwrap(context), checked_dtype(dtype), shape_of(rank, shape),
                unwrap(value, "value"));
  });
}

tsr_error* tsr_arange(tsr_context* context, tsr_dtype dtype, double start, double stop, double step,
                      tsr_tensor** out) {
  return produce(out,
                 [&] { return arange(unwrap(context), checked_dtype(dtype), start, stop, step); });
}

tsr_error* tsr_arange_integers(tsr_context* context, tsr_dtype dtype, int64_t start, int64_t stop,
                               int64_t step, tsr_tensor** out) {
  return produce(out, [&] {
    return arange_integers(unwrap(context), checked_dtype(dtype), start, stop, step);
  });
}

tsr_error* tsr_linspace(tsr_context* context, tsr_dtype dtype, double start, double stop,
                        int64_t count, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return linspace(unwrap(context), checked_dtype(dtype), start, stop, count, flags);
  });
}

tsr_error* tsr_eye(tsr_context* context, tsr_dtype dtype, int64_t rows, int64_t columns, int64_t k,
                   tsr_tensor** out) {
  return produce(out, [&] { return eye(unwrap(context), checked_dtype(dtype), rows, columns, k); });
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

tsr_error* tsr_get_element(const tsr_tensor* x, int32_t index_count, const int64_t* index,
                           tsr_dtype scalar_dtype, void* scalar) {
  return perform([&] {
    get_element(unwrap(x, "x"), list_of(index_count, index, "index_count", "index"),
                checked_dtype(scalar_dtype), required(scalar, "scalar"));
  });
}

tsr_error* tsr_set_element(int32_t index_count, const int64_t* index, tsr_dtype scalar_dtype,
                           const void* scalar, tsr_tensor* result) {
  return perform([&] {
    set_element(list_of(index_count, index, "index_count", "index"),
                {checked_dtype(scalar_dtype), required(scalar, "scalar")},
                unwrap(result, "result"));
  });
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
