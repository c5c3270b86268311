#include "capi/boundary.h"
#include "linalg/eig/eig.h"
#include "linalg/eigh/eigh.h"
#include "linalg/functions/functions.h"
#include "linalg/qr/qr.h"
#include "linalg/svd/svd.h"

using namespace tensor;
using namespace tensor::capi;
using namespace tensor::linalg;

tsr_error* tsr_qr(tsr_context* context, const tsr_tensor* matrix, uint32_t flags, tsr_tensor** q,
                  tsr_tensor** r) {
  return produce_several(std::array<tsr_tensor**, 3>{q, r}, [&] {
    return qr(unwrap(context), unwrap(matrix, "matrix"), flags, false,
              {q != nullptr, r != nullptr, false});
  });
}

tsr_error* tsr_qr_pivoted(tsr_context* context, const tsr_tensor* matrix, uint32_t flags,
                          tsr_tensor** q, tsr_tensor** r, tsr_tensor** order) {
  return produce_several(std::array{q, r, order}, [&] {
    return qr(unwrap(context), unwrap(matrix, "matrix"), flags, true,
              {q != nullptr, r != nullptr, order != nullptr});
  });
}

tsr_error* tsr_qr_factor(tsr_context* context, const tsr_tensor* matrix, uint32_t flags,
                         tsr_factor** out) {
  return produce(out, [&] { return qr_factor(unwrap(context), unwrap(matrix, "matrix"), flags); });
}

tsr_error* tsr_svd(tsr_context* context, const tsr_tensor* matrix, uint32_t flags, tsr_tensor** u,
                   tsr_tensor** s, tsr_tensor** vh) {
  return produce_several(std::array{u, s, vh}, [&] {
    return svd(unwrap(context), unwrap(matrix, "matrix"), flags,
               {u != nullptr, s != nullptr, vh != nullptr});
  });
}

tsr_error* tsr_svdvals(tsr_context* context, const tsr_tensor* matrix, tsr_tensor** out) {
  return produce(out, [&] {
    return svd(unwrap(context), unwrap(matrix, "matrix"), 0, {false, true, false})[1];
  });
}

tsr_error* tsr_lstsq(tsr_context* context, const tsr_tensor* matrix, const tsr_tensor* rhs,
                     double tolerance, uint32_t flags, tsr_tensor** solution, tsr_tensor** ranks) {
  return produce_several(std::array{solution, ranks}, [&] {
    return lstsq(unwrap(context), unwrap(matrix, "matrix"), unwrap(rhs, "rhs"), tolerance, flags);
  });
}

tsr_error* tsr_pinv(tsr_context* context, const tsr_tensor* matrix, double tolerance,
                    tsr_tensor** out) {
  return produce(out, [&] { return pinv(unwrap(context), unwrap(matrix, "matrix"), tolerance); });
}

tsr_error* tsr_matrix_rank(tsr_context* context, const tsr_tensor* matrix, double tolerance,
                           tsr_tensor** out) {
  return produce(out,
                 [&] { return matrix_rank(unwrap(context), unwrap(matrix, "matrix"), tolerance); });
}

tsr_error* tsr_cond(tsr_context* context, const tsr_tensor* matrix, tsr_norm norm,
                    tsr_tensor** out) {
  return produce(out, [&] { return cond(unwrap(context), unwrap(matrix, "matrix"), norm); });
}

tsr_error* tsr_matrix_norm(tsr_context* context, const tsr_tensor* x, tsr_norm norm, uint32_t flags,
                           tsr_tensor** out) {
  return produce(out,
                 [&] { return linalg::matrix_norm(unwrap(context), unwrap(x, "x"), norm, flags); });
}

tsr_error* tsr_eigh(tsr_context* context, const tsr_tensor* matrix, uint32_t flags,
                    tsr_tensor** values, tsr_tensor** vectors) {
  return produce_several(std::array{values, vectors}, [&] {
    return eigh(unwrap(context), unwrap(matrix, "matrix"), {0, -1, flags, vectors != nullptr});
  });
}

tsr_error* tsr_eigh_range(tsr_context* context, const tsr_tensor* matrix, int64_t first,
                          int64_t count, uint32_t flags, tsr_tensor** values,
                          tsr_tensor** vectors) {
  return produce_several(std::array{values, vectors}, [&] {
    return eigh(unwrap(context), unwrap(matrix, "matrix"),
                {first, count, flags, vectors != nullptr});
  });
}

tsr_error* tsr_eigvalsh(tsr_context* context, const tsr_tensor* matrix, int64_t first,
                        int64_t count, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return eigh(unwrap(context), unwrap(matrix, "matrix"), {first, count, flags, false})[0];
  });
}

tsr_error* tsr_eigh_generalized(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b,
                                int64_t first, int64_t count, uint32_t flags, tsr_tensor** values,
                                tsr_tensor** vectors) {
  return produce_several(std::array{values, vectors}, [&] {
    return eigh_generalized(unwrap(context), unwrap(a, "a"), unwrap(b, "b"),
                            {first, count, flags, vectors != nullptr});
  });
}

tsr_error* tsr_eigvalsh_generalized(tsr_context* context, const tsr_tensor* a, const tsr_tensor* b,
                                    int64_t first, int64_t count, uint32_t flags,
                                    tsr_tensor** out) {
  return produce(out, [&] {
    return eigh_generalized(unwrap(context), unwrap(a, "a"), unwrap(b, "b"),
                            {first, count, flags, false})[0];
  });
}

tsr_error* tsr_eigh_banded(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                           int64_t first, int64_t count, uint32_t flags, tsr_tensor** values,
                           tsr_tensor** vectors) {
  return produce_several(std::array{values, vectors}, [&] {
    return eigh_banded(unwrap(context), unwrap(bands, "bands"), align,
                       {first, count, flags, vectors != nullptr});
  });
}

tsr_error* tsr_eigvalsh_banded(tsr_context* context, const tsr_tensor* bands, tsr_align align,
                               int64_t first, int64_t count, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return eigh_banded(unwrap(context), unwrap(bands, "bands"), align,
                       {first, count, flags, false})[0];
  });
}

tsr_error* tsr_eigh_tridiagonal(tsr_context* context, const tsr_tensor* diagonal,
                                const tsr_tensor* lower, int64_t first, int64_t count,
                                tsr_tensor** values, tsr_tensor** vectors) {
  return produce_several(std::array{values, vectors}, [&] {
    return eigh_tridiagonal(unwrap(context), unwrap(diagonal, "diagonal"), unwrap(lower, "lower"),
                            {first, count, 0, vectors != nullptr});
  });
}

tsr_error* tsr_eigvalsh_tridiagonal(tsr_context* context, const tsr_tensor* diagonal,
                                    const tsr_tensor* lower, int64_t first, int64_t count,
                                    tsr_tensor** out) {
  return produce(out, [&] {
    return eigh_tridiagonal(unwrap(context), unwrap(diagonal, "diagonal"), unwrap(lower, "lower"),
                            {first, count, 0, false})[0];
  });
}

tsr_error* tsr_eig(tsr_context* context, const tsr_tensor* matrix, uint32_t flags,
                   tsr_tensor** values, tsr_tensor** vectors) {
  return produce_several(std::array{values, vectors}, [&] {
    return eig(unwrap(context), unwrap(matrix, "matrix"), flags, vectors != nullptr);
  });
}

tsr_error* tsr_eigvals(tsr_context* context, const tsr_tensor* matrix, uint32_t flags,
                       tsr_tensor** out) {
  return produce(out,
                 [&] { return eig(unwrap(context), unwrap(matrix, "matrix"), flags, false)[0]; });
}

tsr_error* tsr_matrix_power(tsr_context* context, const tsr_tensor* matrix, int64_t exponent,
                            tsr_tensor** out) {
  return produce(out,
                 [&] { return matrix_power(unwrap(context), unwrap(matrix, "matrix"), exponent); });
}

tsr_error* tsr_expm(tsr_context* context, const tsr_tensor* matrix, tsr_tensor** out) {
  return produce(out, [&] { return expm(unwrap(context), unwrap(matrix, "matrix")); });
}
