#include "ops/reduce.h"

#include "capi/boundary.h"
#include "ops/short_reduce.h"

using namespace tensor;
using namespace tensor::capi;

tsr_error* tsr_reduce(tsr_context* context, tsr_reduce_op op, const tsr_tensor* x,
                      int32_t axis_count, const int32_t* axes, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    const CallContext call = unwrap(context);
    const Tensor& input = unwrap(x, "x");
    const AxisList list = axes_of(axis_count, axes);
    Ref<Tensor> made = short_way::reduce(call, op, input, list, flags);
    return made ? std::move(made) : reduce(call, op, input, list, flags);
  });
}

tsr_error* tsr_reduce_into(tsr_context* context, tsr_reduce_op op, const tsr_tensor* x,
                           int32_t axis_count, const int32_t* axes, uint32_t flags,
                           tsr_tensor* result) {
  return perform([&] {
    const CallContext call = unwrap(context);
    const Tensor& input = unwrap(x, "x");
    const AxisList list = axes_of(axis_count, axes);
    Tensor& target = unwrap(result, "result");
    if (short_way::reduce_into(call, op, input, list, flags, target)) return;
    reduce_into(call, op, input, list, flags, target);
  });
}

tsr_error* tsr_var(tsr_context* context, const tsr_tensor* x, int32_t axis_count,
                   const int32_t* axes, double correction, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return spread(unwrap(context), Spread::variance, unwrap(x, "x"), axes_of(axis_count, axes),
                  correction, flags);
  });
}

tsr_error* tsr_std(tsr_context* context, const tsr_tensor* x, int32_t axis_count,
                   const int32_t* axes, double correction, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return spread(unwrap(context), Spread::standard_deviation, unwrap(x, "x"),
                  axes_of(axis_count, axes), correction, flags);
  });
}

tsr_error* tsr_vector_norm(tsr_context* context, const tsr_tensor* x, int32_t axis_count,
                           const int32_t* axes, double order, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return vector_norm(unwrap(context), unwrap(x, "x"), axes_of(axis_count, axes), order, flags);
  });
}

tsr_error* tsr_cumulative_sum(tsr_context* context, const tsr_tensor* x, int32_t axis,
                              uint32_t flags, tsr_tensor** out) {
  return produce(out,
                 [&] { return cumulative(unwrap(context), TSR_ADD, unwrap(x, "x"), axis, flags); });
}

tsr_error* tsr_cumulative_prod(tsr_context* context, const tsr_tensor* x, int32_t axis,
                               uint32_t flags, tsr_tensor** out) {
  return produce(
      out, [&] { return cumulative(unwrap(context), TSR_MULTIPLY, unwrap(x, "x"), axis, flags); });
}

tsr_error* tsr_diff(tsr_context* context, const tsr_tensor* x, int64_t n, int32_t axis,
                    tsr_tensor** out) {
  return produce(out, [&] { return diff(unwrap(context), unwrap(x, "x"), n, axis); });
}

tsr_error* tsr_bincount(tsr_context* context, const tsr_tensor* x, const tsr_tensor* weights,
                        int64_t min_length, tsr_tensor** out) {
  return produce(out, [&] {
    return bincount(unwrap(context), unwrap(x, "x"), object_of(weights), min_length);
  });
}
