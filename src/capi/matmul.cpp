#include "linalg/blas/matmul.h"

#include "capi/boundary.h"

using namespace tensor;
using namespace tensor::capi;
using namespace tensor::linalg;

tsr_error* tsr_matmul(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b,
                      uint32_t flags, tsr_tensor** out) {
  return produce(out,
                 [&] { return matmul(unwrap(context), unwrap(a, "a"), unwrap(b, "b"), flags); });
}

tsr_error* tsr_matmul_into(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b,
                           uint32_t flags, tsr_tensor* result) {
  return perform([&] {
    matmul_into(unwrap(context), unwrap(a, "a"), unwrap(b, "b"), flags, unwrap(result, "result"));
  });
}

tsr_error* tsr_matmul_backend(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b,
                              uint32_t flags, const tsr_tensor* result, tsr_backend* backend) {
  return perform([&] {
    *required(backend, "backend") = 0;
    *backend =
        matmul_backend(unwrap(context), unwrap(a, "a"), unwrap(b, "b"), flags, object_of(result));
  });
}
