#include "linalg/dense/dense.h"

#include "capi/boundary.h"

using namespace tensor;
using namespace tensor::capi;
using namespace tensor::linalg;

tsr_error* tsr_lu(tsr_context* context, const tsr_tensor* matrix, uint32_t flags,
                  tsr_factor** out) {
  return produce(out, [&] { return lu(unwrap(context), unwrap(matrix, "matrix"), flags); });
}

tsr_error* tsr_cholesky(tsr_context* context, const tsr_tensor* matrix, uint32_t flags,
                        tsr_factor** out) {
  return produce(out, [&] { return cholesky(unwrap(context), unwrap(matrix, "matrix"), flags); });
}

tsr_error* tsr_solve(tsr_context* context, const tsr_tensor* matrix, const tsr_tensor* rhs,
                     uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return solve_dense(unwrap(context), unwrap(matrix, "matrix"), unwrap(rhs, "rhs"), flags);
  });
}

tsr_error* tsr_solve_into(tsr_context* context, const tsr_tensor* matrix, const tsr_tensor* rhs,
                          uint32_t flags, tsr_tensor* result) {
  return perform([&] {
    solve_dense_into(unwrap(context), unwrap(matrix, "matrix"), unwrap(rhs, "rhs"), flags,
                     unwrap(result, "result"));
  });
}

tsr_error* tsr_inv(tsr_context* context, const tsr_tensor* matrix, tsr_tensor** out) {
  return produce(out, [&] { return inv(unwrap(context), unwrap(matrix, "matrix"), 0); });
}

tsr_error* tsr_inv_with(tsr_context* context, const tsr_tensor* matrix, uint32_t flags,
                        tsr_tensor** out) {
  return produce(out, [&] { return inv(unwrap(context), unwrap(matrix, "matrix"), flags); });
}

tsr_error* tsr_inv_into(tsr_context* context, const tsr_tensor* matrix, uint32_t flags,
                        tsr_tensor* result) {
  return perform([&] {
    inv_into(unwrap(context), unwrap(matrix, "matrix"), flags, unwrap(result, "result"));
  });
}

tsr_error* tsr_det(tsr_context* context, const tsr_tensor* matrix, tsr_tensor** out) {
  return produce(out, [&] { return det(unwrap(context), unwrap(matrix, "matrix")); });
}

tsr_error* tsr_slogdet(tsr_context* context, const tsr_tensor* matrix, tsr_tensor** sign,
                       tsr_tensor** log_magnitude) {
  return produce_several(std::array{sign, log_magnitude},
                         [&] { return slogdet(unwrap(context), unwrap(matrix, "matrix")); });
}
