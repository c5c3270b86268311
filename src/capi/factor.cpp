#include "linalg/factor/factor.h"

#include "capi/boundary.h"

using namespace tensor;
using namespace tensor::capi;
using namespace tensor::linalg;

void tsr_factor_release(tsr_factor* factor) { release(factor); }

tsr_dtype tsr_factor_dtype(const tsr_factor* factor) {
  return factor != nullptr ? static_cast<tsr_dtype>(object_of(factor)->dtype()) : 0;
}

int32_t tsr_factor_rank(const tsr_factor* factor) {
  return factor != nullptr ? static_cast<int32_t>(object_of(factor)->shape().size()) : 0;
}

const int64_t* tsr_factor_shape(const tsr_factor* factor) {
  return factor != nullptr ? object_of(factor)->shape().data() : nullptr;
}

tsr_error* tsr_factor_solve(tsr_context* context, const tsr_factor* factor, const tsr_tensor* rhs,
                            uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return factor_solve(unwrap(context), unwrap(factor, "factor"), unwrap(rhs, "rhs"), flags);
  });
}

tsr_error* tsr_factor_solve_into(tsr_context* context, const tsr_factor* factor,
                                 const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result) {
  return perform([&] {
    factor_solve_into(unwrap(context), unwrap(factor, "factor"), unwrap(rhs, "rhs"), flags,
                      unwrap(result, "result"));
  });
}

tsr_error* tsr_factor_slogdet(tsr_context* context, const tsr_factor* factor, tsr_tensor** sign,
                              tsr_tensor** log_magnitude) {
  return produce_several(std::array{sign, log_magnitude},
                         [&] { return factor_slogdet(unwrap(context), unwrap(factor, "factor")); });
}

tsr_error* tsr_factor_inv(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] { return factor_inv(unwrap(context), unwrap(factor, "factor")); });
}

tsr_error* tsr_factor_det(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] { return factor_det(unwrap(context), unwrap(factor, "factor")); });
}

tsr_error* tsr_factor_rcond(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] { return factor_rcond(unwrap(context), unwrap(factor, "factor")); });
}

tsr_error* tsr_factor_lower(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] { return factor_lower(unwrap(context), unwrap(factor, "factor")); });
}

tsr_error* tsr_factor_upper(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] { return factor_upper(unwrap(context), unwrap(factor, "factor")); });
}

tsr_error* tsr_factor_pivots(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] { return factor_pivots(unwrap(context), unwrap(factor, "factor")); });
}
