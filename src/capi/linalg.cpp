#include "capi/boundary.h"
#include "linalg/banded/diagonals.h"
#include "linalg/blas/triangular_solve.h"

using namespace tensor;
using namespace tensor::capi;
using namespace tensor::linalg;

tsr_error* tsr_set_diag(tsr_context* context, const tsr_tensor* matrix, const tsr_tensor* diagonals,
                        int64_t k_low, int64_t k_high, tsr_align align, tsr_tensor** out) {
  return produce(out, [&] {
    return set_diag(unwrap(context), unwrap(matrix, "matrix"), unwrap(diagonals, "diagonals"),
                    {k_low, k_high, align});
  });
}

tsr_error* tsr_diag_part(tsr_context* context, const tsr_tensor* matrix, int64_t k_low,
                         int64_t k_high, tsr_align align, tsr_tensor** out) {
  return produce(out, [&] {
    return diag_part(unwrap(context), unwrap(matrix, "matrix"), {k_low, k_high, align});
  });
}

tsr_error* tsr_triangular_solve(tsr_context* context, const tsr_tensor* matrix,
                                const tsr_tensor* rhs, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return triangular_solve(unwrap(context), {unwrap(matrix, "matrix"), std::nullopt, flags},
                            unwrap(rhs, "rhs"));
  });
}

tsr_error* tsr_triangular_solve_into(tsr_context* context, const tsr_tensor* matrix,
                                     const tsr_tensor* rhs, uint32_t flags, tsr_tensor* result) {
  return perform([&] {
    triangular_solve_into(unwrap(context), {unwrap(matrix, "matrix"), std::nullopt, flags},
                          unwrap(rhs, "rhs"), unwrap(result, "result"));
  });
}

tsr_error* tsr_banded_triangular_solve(tsr_context* context, const tsr_tensor* bands,
                                       tsr_align align, const tsr_tensor* rhs, uint32_t flags,
                                       tsr_tensor** out) {
  return produce(out, [&] {
    return triangular_solve(unwrap(context), {unwrap(bands, "bands"), align, flags},
                            unwrap(rhs, "rhs"));
  });
}

tsr_error* tsr_banded_triangular_solve_into(tsr_context* context, const tsr_tensor* bands,
                                            tsr_align align, const tsr_tensor* rhs, uint32_t flags,
                                            tsr_tensor* result) {
  return perform([&] {
    triangular_solve_into(unwrap(context), {unwrap(bands, "bands"), align, flags},
                          unwrap(rhs, "rhs"), unwrap(result, "result"));
  });
}
