#include "ops/elementwise.h"

#include "capi/boundary.h"
#include "core/promotion.h"
#include "ops/short_map.h"

using namespace tensor;
using namespace tensor::capi;

namespace {

Scalar scalar_of(tsr_dtype dtype, const void* value) {
  return {checked_dtype(dtype), required(value, "scalar")};
}

}  // namespace

tsr_error* tsr_unary(tsr_context* context, tsr_unary_op op, const tsr_tensor* x, tsr_tensor** out) {
  return produce(out, [&] { return unary(unwrap(context), op, unwrap(x, "x")); });
}

tsr_error* tsr_unary_into(tsr_context* context, tsr_unary_op op, const tsr_tensor* x,
                          tsr_tensor* result) {
  return perform(
      [&] { unary_into(unwrap(context), op, unwrap(x, "x"), unwrap(result, "result")); });
}

tsr_error* tsr_binary(tsr_context* context, tsr_binary_op op, const tsr_tensor* a,
                      const tsr_tensor* b, tsr_tensor** out) {
  return produce(out, [&] {
    const CallContext call = unwrap(context);
    const Tensor& left = unwrap(a, "a");
    const Tensor& right = unwrap(b, "b");
    if (Ref<Tensor> result = short_way::binary(call, op, left, right)) return result;
    return binary(call, op, left, right);
  });
}

tsr_error* tsr_binary_into(tsr_context* context, tsr_binary_op op, const tsr_tensor* a,
                           const tsr_tensor* b, tsr_tensor* result) {
  return perform([&] {
    const CallContext call = unwrap(context);
    const Tensor& left = unwrap(a, "a");
    const Tensor& right = unwrap(b, "b");
    Tensor& target = unwrap(result, "result");
    if (!short_way::binary_into(call, op, left, right, target))
      binary_into(call, op, left, right, target);
  });
}

tsr_error* tsr_binary_scalar(tsr_context* context, tsr_binary_op op, const tsr_tensor* x,
                             tsr_dtype scalar_dtype, const void* scalar, uint32_t flags,
                             tsr_tensor** out) {
  return produce(out, [&] {
    return binary_scalar(unwrap(context), op, unwrap(x, "x"), scalar_of(scalar_dtype, scalar),
                         flags);
  });
}

tsr_error* tsr_binary_scalar_into(tsr_context* context, tsr_binary_op op, const tsr_tensor* x,
                                  tsr_dtype scalar_dtype, const void* scalar, uint32_t flags,
                                  tsr_tensor* result) {
  return perform([&] {
    binary_scalar_into(unwrap(context), op, unwrap(x, "x"), scalar_of(scalar_dtype, scalar), flags,
                       unwrap(result, "result"));
  });
}

tsr_error* tsr_binary_backend(tsr_context* context, tsr_binary_op op, const tsr_tensor* a,
                              const tsr_tensor* b, const tsr_tensor* result, tsr_backend* backend) {
  return perform([&] {
    *required(backend, "backend") = 0;
    *backend =
        binary_backend(unwrap(context), op, unwrap(a, "a"), unwrap(b, "b"), object_of(result));
  });
}

tsr_error* tsr_where(tsr_context* context, const tsr_tensor* condition, const tsr_tensor* a,
                     const tsr_tensor* b, tsr_tensor** out) {
  return produce(out, [&] {
    return where(unwrap(context), unwrap(condition, "condition"), unwrap(a, "a"), unwrap(b, "b"));
  });
}

tsr_error* tsr_where_into(tsr_context* context, const tsr_tensor* condition, const tsr_tensor* a,
                          const tsr_tensor* b, tsr_tensor* result) {
  return perform([&] {
    where_into(unwrap(context), unwrap(condition, "condition"), unwrap(a, "a"), unwrap(b, "b"),
               unwrap(result, "result"));
  });
}

tsr_error* tsr_clip(tsr_context* context, const tsr_tensor* x, const tsr_tensor* low,
                    const tsr_tensor* high, tsr_tensor** out) {
  return produce(
      out, [&] { return clip(unwrap(context), unwrap(x, "x"), object_of(low), object_of(high)); });
}

tsr_error* tsr_clip_into(tsr_context* context, const tsr_tensor* x, const tsr_tensor* low,
                         const tsr_tensor* high, tsr_tensor* result) {
  return perform([&] {
    clip_into(unwrap(context), unwrap(x, "x"), object_of(low), object_of(high),
              unwrap(result, "result"));
  });
}

tsr_dtype tsr_promote_types(tsr_dtype a, tsr_dtype b) {
  if (!is_dtype_code(a) || !is_dtype_code(b)) return 0;
  return static_cast<tsr_dtype>(promote(static_cast<DType>(a), static_cast<DType>(b)));
}
