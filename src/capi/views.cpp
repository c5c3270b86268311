#include "core/views.h"

#include "capi/boundary.h"
#include "ops/copy.h"

using namespace tensor;
using namespace tensor::capi;

tsr_error* tsr_view_as_real(const tsr_tensor* x, tsr_tensor** out) {
  return produce_handle(out, [&] { return view_as_real(unwrap(x, "x")); });
}

tsr_error* tsr_view_as_complex(const tsr_tensor* x, tsr_tensor** out) {
  return produce_handle(out, [&] { return view_as_complex(unwrap(x, "x")); });
}

tsr_error* tsr_real(const tsr_tensor* x, tsr_tensor** out) {
  return produce_handle(out, [&] { return real(unwrap(x, "x")); });
}

tsr_error* tsr_imag(const tsr_tensor* x, tsr_tensor** out) {
  return produce_handle(out, [&] { return imag(unwrap(x, "x")); });
}

tsr_error* tsr_slice(const tsr_tensor* x, int32_t axis, int64_t start, int64_t stop, int64_t step,
                     tsr_tensor** out) {
  return produce_handle(out, [&] { return slice(unwrap(x, "x"), axis, start, stop, step); });
}

tsr_error* tsr_select(const tsr_tensor* x, int32_t axis, int64_t index, tsr_tensor** out) {
  return produce_handle(out, [&] { return select(unwrap(x, "x"), axis, index); });
}

tsr_error* tsr_reshape(tsr_context* context, const tsr_tensor* x, int32_t rank,
                       const int64_t* shape, uint32_t flags, tsr_tensor** out) {
  return produce_handle(
      out, [&] { return reshape(unwrap(context), unwrap(x, "x"), shape_of(rank, shape), flags); });
}

tsr_error* tsr_permute(const tsr_tensor* x, int32_t axis_count, const int32_t* axes,
                       tsr_tensor** out) {
  return produce_handle(out, [&] { return permute(unwrap(x, "x"), axes_of(axis_count, axes)); });
}

tsr_error* tsr_broadcast_to(const tsr_tensor* x, int32_t rank, const int64_t* shape,
                            tsr_tensor** out) {
  return produce_handle(out, [&] { return broadcast_to(unwrap(x, "x"), shape_of(rank, shape)); });
}

tsr_error* tsr_squeeze(const tsr_tensor* x, int32_t axis_count, const int32_t* axes,
                       tsr_tensor** out) {
  return produce_handle(out, [&] { return squeeze(unwrap(x, "x"), axes_of(axis_count, axes)); });
}

tsr_error* tsr_unsqueeze(const tsr_tensor* x, int32_t axis, tsr_tensor** out) {
  return produce_handle(out, [&] { return unsqueeze(unwrap(x, "x"), axis); });
}
