#include "capi/boundary.h"
#include "linalg/factor/square_factor.h"
#include "linalg/qr/qr.h"

using namespace tensor;
using namespace tensor::capi;
using namespace tensor::linalg;

namespace {

// Calls use(the factor as its own kind).
template <class Use>
auto with_any(const tsr_factor* handle, const Use& use) {
  const Factor& factor = unwrap(handle, "factor");
  if (factor.kind() == Factor::Kind::qr) return use(static_cast<const QrFactor&>(factor));
  return use(static_cast<const SquareFactor&>(factor));
}

const SquareFactor& square(const tsr_factor* handle) {
  const Factor& factor = unwrap(handle, "factor");
  if (factor.kind() != Factor::Kind::square)
    fail(TSR_INVALID_ARGUMENT, "factor holds QR factors; this needs LU or Cholesky");
  return static_cast<const SquareFactor&>(factor);
}

const QrFactor& orthogonal(const tsr_factor* handle) {
  const Factor& factor = unwrap(handle, "factor");
  if (factor.kind() != Factor::Kind::qr)
    fail(TSR_INVALID_ARGUMENT, "factor has no Q; make one with tsr_qr_factor");
  return static_cast<const QrFactor&>(factor);
}

}  // namespace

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
    return with_any(factor, [&](const auto& own) {
      return factor_solve(unwrap(context), own, unwrap(rhs, "rhs"), flags);
    });
  });
}

tsr_error* tsr_factor_solve_into(tsr_context* context, const tsr_factor* factor,
                                 const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result) {
  return perform([&] {
    with_any(factor, [&](const auto& own) {
      factor_solve_into(unwrap(context), own, unwrap(rhs, "rhs"), flags, unwrap(result, "result"));
    });
  });
}

tsr_error* tsr_factor_slogdet(tsr_context* context, const tsr_factor* factor, tsr_tensor** sign,
                              tsr_tensor** log_magnitude) {
  return produce_several(std::array{sign, log_magnitude},
                         [&] { return factor_slogdet(unwrap(context), square(factor)); });
}

tsr_error* tsr_factor_inv(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] { return factor_inv(unwrap(context), square(factor)); });
}

tsr_error* tsr_factor_det(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] { return factor_det(unwrap(context), square(factor)); });
}

tsr_error* tsr_factor_rcond(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] {
    return with_any(factor, [&](const auto& own) { return factor_rcond(unwrap(context), own); });
  });
}

tsr_error* tsr_factor_lower(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] { return factor_lower(unwrap(context), square(factor)); });
}

tsr_error* tsr_factor_upper(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] {
    return with_any(factor, [&](const auto& own) { return factor_upper(unwrap(context), own); });
  });
}

tsr_error* tsr_factor_pivots(tsr_context* context, const tsr_factor* factor, tsr_tensor** out) {
  return produce(out, [&] {
    return with_any(factor, [&](const auto& own) { return factor_pivots(unwrap(context), own); });
  });
}

tsr_error* tsr_factor_q(tsr_context* context, const tsr_factor* factor, uint32_t flags,
                        tsr_tensor** out) {
  return produce(out, [&] { return factor_q(unwrap(context), orthogonal(factor), flags); });
}

tsr_error* tsr_factor_apply_q(tsr_context* context, const tsr_factor* factor, const tsr_tensor* x,
                              uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return factor_apply_q(unwrap(context), orthogonal(factor), unwrap(x, "x"), flags);
  });
}
