#include "ops/arrange/arrange.h"

#include "capi/boundary.h"
#include "ops/index/masks.h"
#include "ops/index/take.h"
#include "ops/sort/sort.h"

using namespace tensor;
using namespace tensor::capi;

tsr_error* tsr_flip(const tsr_tensor* x, int32_t axis_count, const int32_t* axes,
                    tsr_tensor** out) {
  return produce_handle(out, [&] { return flip(unwrap(x, "x"), axes_of(axis_count, axes)); });
}

tsr_error* tsr_sliding_window_view(const tsr_tensor* x, int32_t axis, int64_t length,
                                   tsr_tensor** out) {
  return produce_handle(out, [&] { return sliding_window_view(unwrap(x, "x"), axis, length); });
}

tsr_error* tsr_concat(tsr_context* context, int32_t tensor_count, const tsr_tensor* const* tensors,
                      int32_t axis, tsr_tensor** out) {
  return produce(out, [&] {
    return concat(unwrap(context), tensors_of(tensor_count, tensors, "tensor_count", "tensors"),
                  axis);
  });
}

tsr_error* tsr_stack(tsr_context* context, int32_t tensor_count, const tsr_tensor* const* tensors,
                     int32_t axis, tsr_tensor** out) {
  return produce(out, [&] {
    return stack(unwrap(context), tensors_of(tensor_count, tensors, "tensor_count", "tensors"),
                 axis);
  });
}

tsr_error* tsr_roll(tsr_context* context, const tsr_tensor* x, int64_t shift, int32_t axis,
                    tsr_tensor** out) {
  return produce(out, [&] { return roll(unwrap(context), unwrap(x, "x"), shift, axis); });
}

tsr_error* tsr_tile(tsr_context* context, const tsr_tensor* x, int32_t repetition_count,
                    const int64_t* repetitions, tsr_tensor** out) {
  return produce(out, [&] {
    return tile(unwrap(context), unwrap(x, "x"),
                list_of(repetition_count, repetitions, "repetition_count", "repetitions"));
  });
}

tsr_error* tsr_repeat(tsr_context* context, const tsr_tensor* x, const tsr_tensor* repeats,
                      int32_t axis, tsr_tensor** out) {
  return produce(out, [&] {
    return repeat(unwrap(context), unwrap(x, "x"), unwrap(repeats, "repeats"), axis);
  });
}

tsr_error* tsr_pad(tsr_context* context, const tsr_tensor* x, int32_t width_count,
                   const int64_t* widths, tsr_pad_mode mode, const tsr_tensor* value,
                   tsr_tensor** out) {
  return produce(out, [&] {
    return pad(unwrap(context), unwrap(x, "x"),
               list_of(width_count, widths, "width_count", "widths"), mode, object_of(value));
  });
}

tsr_error* tsr_tril(tsr_context* context, const tsr_tensor* x, int64_t k, tsr_tensor** out) {
  return produce(out, [&] { return tril(unwrap(context), unwrap(x, "x"), k); });
}

tsr_error* tsr_triu(tsr_context* context, const tsr_tensor* x, int64_t k, tsr_tensor** out) {
  return produce(out, [&] { return triu(unwrap(context), unwrap(x, "x"), k); });
}

tsr_error* tsr_take(tsr_context* context, const tsr_tensor* x, const tsr_tensor* indices,
                    int32_t axis, tsr_tensor** out) {
  return produce(
      out, [&] { return take(unwrap(context), unwrap(x, "x"), unwrap(indices, "indices"), axis); });
}

tsr_error* tsr_scatter(tsr_context* context, const tsr_tensor* indices, const tsr_tensor* values,
                       int32_t axis, tsr_tensor* result) {
  return perform([&] {
    scatter(unwrap(context), unwrap(indices, "indices"), unwrap(values, "values"), axis,
            unwrap(result, "result"));
  });
}

tsr_error* tsr_scatter_add(tsr_context* context, const tsr_tensor* indices,
                           const tsr_tensor* values, int32_t axis, tsr_tensor* result) {
  return perform([&] {
    scatter_add(unwrap(context), unwrap(indices, "indices"), unwrap(values, "values"), axis,
                unwrap(result, "result"));
  });
}

tsr_error* tsr_take_along_axis(tsr_context* context, const tsr_tensor* x, const tsr_tensor* indices,
                               int32_t axis, tsr_tensor** out) {
  return produce(out, [&] {
    return take_along_axis(unwrap(context), unwrap(x, "x"), unwrap(indices, "indices"), axis);
  });
}

tsr_error* tsr_put_along_axis(tsr_context* context, const tsr_tensor* indices,
                              const tsr_tensor* values, int32_t axis, tsr_tensor* result) {
  return perform([&] {
    put_along_axis(unwrap(context), unwrap(indices, "indices"), unwrap(values, "values"), axis,
                   unwrap(result, "result"));
  });
}

tsr_error* tsr_mask_select(tsr_context* context, const tsr_tensor* x, const tsr_tensor* mask,
                           tsr_tensor** out) {
  return produce(
      out, [&] { return mask_select(unwrap(context), unwrap(x, "x"), unwrap(mask, "mask")); });
}

tsr_error* tsr_mask_assign(tsr_context* context, const tsr_tensor* mask, const tsr_tensor* values,
                           tsr_tensor* result) {
  return perform([&] {
    mask_assign(unwrap(context), unwrap(mask, "mask"), unwrap(values, "values"),
                unwrap(result, "result"));
  });
}

tsr_error* tsr_nonzero(tsr_context* context, const tsr_tensor* x, tsr_tensor** out) {
  return produce(out, [&] { return nonzero(unwrap(context), unwrap(x, "x")); });
}

tsr_error* tsr_sort(tsr_context* context, const tsr_tensor* x, int32_t axis, uint32_t flags,
                    tsr_tensor** out) {
  return produce(out, [&] { return sort(unwrap(context), unwrap(x, "x"), axis, flags); });
}

tsr_error* tsr_argsort(tsr_context* context, const tsr_tensor* x, int32_t axis, uint32_t flags,
                       tsr_tensor** out) {
  return produce(out, [&] { return argsort(unwrap(context), unwrap(x, "x"), axis, flags); });
}

tsr_error* tsr_top_k(tsr_context* context, const tsr_tensor* x, int64_t k, int32_t axis,
                     uint32_t flags, tsr_tensor** values, tsr_tensor** indices) {
  return produce_several(std::array{values, indices},
                         [&] { return top_k(unwrap(context), unwrap(x, "x"), k, axis, flags); });
}

tsr_error* tsr_searchsorted(tsr_context* context, const tsr_tensor* sorted,
                            const tsr_tensor* values, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return searchsorted(unwrap(context), unwrap(sorted, "sorted"), unwrap(values, "values"), flags);
  });
}

tsr_error* tsr_isin(tsr_context* context, const tsr_tensor* x, const tsr_tensor* values,
                    tsr_tensor** out) {
  return produce(out,
                 [&] { return isin(unwrap(context), unwrap(x, "x"), unwrap(values, "values")); });
}

tsr_error* tsr_unique(tsr_context* context, const tsr_tensor* x, tsr_tensor** values,
                      tsr_tensor** first_positions, tsr_tensor** inverse, tsr_tensor** counts) {
  return produce_several(std::array{values, first_positions, inverse, counts}, [&] {
    return unique(unwrap(context), unwrap(x, "x"),
                  {first_positions != nullptr, inverse != nullptr, counts != nullptr});
  });
}
