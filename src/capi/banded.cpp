#include "capi/boundary.h"
#include "linalg/banded/bands.h"
#include "linalg/banded/gbmv.h"
#include "linalg/banded/gbsv.h"
#include "linalg/banded/gbtrf.h"

using namespace tensor;
using namespace tensor::capi;
using namespace tensor::linalg;

tsr_error* tsr_banded_from_dense(tsr_context* context, const tsr_tensor* matrix, tsr_align align,
                                 int64_t below, int64_t above, tsr_tensor** out) {
  return produce(out, [&] {
    return banded_from_dense(unwrap(context), unwrap(matrix, "matrix"), align, below, above);
  });
}

tsr_error* tsr_banded_to_dense(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                               int64_t below, tsr_tensor** out) {
  return produce(
      out, [&] { return banded_to_dense(unwrap(context), unwrap(bands, "bands"), align, below); });
}

tsr_error* tsr_banded_matmul(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                             int64_t below, const tsr_tensor* x, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return banded_matmul(unwrap(context), {unwrap(bands, "bands"), align, below, flags},
                         unwrap(x, "x"));
  });
}

tsr_error* tsr_banded_matmul_into(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                                  int64_t below, const tsr_tensor* x, uint32_t flags,
                                  tsr_tensor* result) {
  return perform([&] {
    banded_matmul_into(unwrap(context), {unwrap(bands, "bands"), align, below, flags},
                       unwrap(x, "x"), unwrap(result, "result"));
  });
}

tsr_error* tsr_solve_banded(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                            int64_t below, const tsr_tensor* rhs, uint32_t flags,
                            tsr_tensor** out) {
  return produce(out, [&] {
    return solve_banded(unwrap(context),
                        {unwrap(bands, "bands"), align, below, flags & ~kSingularFlags},
                        unwrap(rhs, "rhs"), flags);
  });
}

tsr_error* tsr_solve_banded_into(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                                 int64_t below, const tsr_tensor* rhs, uint32_t flags,
                                 tsr_tensor* result) {
  return perform([&] {
    solve_banded_into(unwrap(context),
                      {unwrap(bands, "bands"), align, below, flags & ~kSingularFlags},
                      unwrap(rhs, "rhs"), flags, unwrap(result, "result"));
  });
}

tsr_error* tsr_solve_tridiagonal(tsr_context* context, const tsr_tensor* lower,
                                 const tsr_tensor* diagonal, const tsr_tensor* upper,
                                 const tsr_tensor* rhs, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    const BandedOperand matrix{unwrap(lower, "lower"), unwrap(diagonal, "diagonal"),
                               unwrap(upper, "upper"), flags & ~kSingularFlags};
    return solve_banded(unwrap(context), matrix, unwrap(rhs, "rhs"), flags);
  });
}

tsr_error* tsr_solve_tridiagonal_into(tsr_context* context, const tsr_tensor* lower,
                                      const tsr_tensor* diagonal, const tsr_tensor* upper,
                                      const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result) {
  return perform([&] {
    const BandedOperand matrix{unwrap(lower, "lower"), unwrap(diagonal, "diagonal"),
                               unwrap(upper, "upper"), flags & ~kSingularFlags};
    solve_banded_into(unwrap(context), matrix, unwrap(rhs, "rhs"), flags, unwrap(result, "result"));
  });
}

tsr_error* tsr_banded_lu(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                         int64_t below, uint32_t flags, tsr_factor** out) {
  return produce(
      out, [&] { return banded_lu(unwrap(context), unwrap(bands, "bands"), align, below, flags); });
}

tsr_error* tsr_banded_cholesky(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                               uint32_t flags, tsr_factor** out) {
  return produce(
      out, [&] { return banded_cholesky(unwrap(context), unwrap(bands, "bands"), align, flags); });
}
