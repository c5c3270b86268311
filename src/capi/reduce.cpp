#include "ops/reduce.h"

#include "capi/boundary.h"

using namespace tensor;
using namespace tensor::capi;

tsr_error* tsr_reduce(tsr_context* context, tsr_reduce_op op, const tsr_tensor* x,
                      int32_t axis_count, const int32_t* axes, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return reduce(unwrap(context), op, unwrap(x, "x"), axes_of(axis_count, axes), flags);
  });
}

tsr_error* tsr_reduce_into(tsr_context* context, tsr_reduce_op op, const tsr_tensor* x,
                           int32_t axis_count, const int32_t* axes, uint32_t flags,
                           tsr_tensor* result) {
  return perform([&] {
    reduce_into(unwrap(context), op, unwrap(x, "x"), axes_of(axis_count, axes), flags,
                unwrap(result, "result"));
  });
}
