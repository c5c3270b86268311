#include "sparse/sparse.h"

#include "capi/boundary.h"
#include "sparse/operations.h"

using namespace tensor;
using namespace tensor::capi;

tsr_error* tsr_sparse_from_coo(tsr_context* context, const tsr_tensor* indices,
                               const tsr_tensor* values, int32_t rank, const int64_t* shape,
                               tsr_sparse** out) {
  return produce(out, [&] {
    return Sparse::from_coo(unwrap(context), unwrap(indices, "indices"), unwrap(values, "values"),
                            shape_of(rank, shape));
  });
}

void tsr_sparse_release(tsr_sparse* sparse) { release(sparse); }

tsr_dtype tsr_sparse_dtype(const tsr_sparse* sparse) {
  return sparse != nullptr ? static_cast<tsr_dtype>(object_of(sparse)->dtype()) : 0;
}

int32_t tsr_sparse_rank(const tsr_sparse* sparse) {
  return sparse != nullptr ? static_cast<int32_t>(object_of(sparse)->shape().size()) : 0;
}

const int64_t* tsr_sparse_shape(const tsr_sparse* sparse) {
  return sparse != nullptr ? object_of(sparse)->shape().data() : nullptr;
}

int64_t tsr_sparse_count(const tsr_sparse* sparse) {
  return sparse != nullptr ? object_of(sparse)->count() : 0;
}

tsr_error* tsr_sparse_indices(const tsr_sparse* sparse, tsr_tensor** out) {
  return produce_handle(out, [&] { return unwrap(sparse, "sparse").share_indices(); });
}

tsr_error* tsr_sparse_values(const tsr_sparse* sparse, tsr_tensor** out) {
  return produce_handle(out, [&] { return unwrap(sparse, "sparse").share_values(); });
}

tsr_error* tsr_sparse_to_dense(tsr_context* context, const tsr_sparse* sparse, tsr_tensor** out) {
  return produce(out, [&] { return to_dense(unwrap(context), unwrap(sparse, "sparse")); });
}

tsr_error* tsr_sparse_dense_binary(tsr_context* context, tsr_binary_op op, const tsr_sparse* sparse,
                                   const tsr_tensor* dense, tsr_sparse** out) {
  return produce(out, [&] {
    return sparse_dense_binary(unwrap(context), op, unwrap(sparse, "sparse"),
                               unwrap(dense, "dense"));
  });
}

tsr_error* tsr_sparse_plus_dense(tsr_context* context, const tsr_sparse* sparse,
                                 const tsr_tensor* dense, tsr_tensor** out) {
  return produce(out, [&] {
    return sparse_plus_dense(unwrap(context), unwrap(sparse, "sparse"), unwrap(dense, "dense"));
  });
}

tsr_error* tsr_sparse_from_dense(tsr_context* context, const tsr_tensor* x, tsr_sparse** out) {
  return produce(out, [&] { return from_dense(unwrap(context), unwrap(x, "x")); });
}

tsr_error* tsr_sparse_from_csr(tsr_context* context, const tsr_tensor* offsets,
                               const tsr_tensor* columns, const tsr_tensor* values,
                               int64_t column_count, tsr_sparse** out) {
  return produce(out, [&] {
    return from_csr(unwrap(context), unwrap(offsets, "offsets"), unwrap(columns, "columns"),
                    unwrap(values, "values"), column_count);
  });
}

tsr_error* tsr_sparse_to_csr(tsr_context* context, const tsr_sparse* sparse, tsr_tensor** offsets,
                             tsr_tensor** columns, tsr_tensor** values) {
  return produce_several(std::array{offsets, columns, values}, [&] {
    return to_csr(unwrap(context), unwrap(sparse, "sparse"),
                  {offsets != nullptr, columns != nullptr, values != nullptr});
  });
}

tsr_error* tsr_sparse_with_values(tsr_context* context, const tsr_sparse* sparse,
                                  const tsr_tensor* values, tsr_sparse** out) {
  return produce(out, [&] {
    return unwrap(sparse, "sparse").with_values(unwrap(context), unwrap(values, "values"));
  });
}

tsr_error* tsr_sparse_coalesce(tsr_context* context, const tsr_sparse* sparse, tsr_sparse** out) {
  return produce(out, [&] { return coalesce(unwrap(context), unwrap(sparse, "sparse")); });
}

tsr_error* tsr_sparse_permute(tsr_context* context, const tsr_sparse* sparse, int32_t axis_count,
                              const int32_t* axes, tsr_sparse** out) {
  return produce(out, [&] {
    return permute(unwrap(context), unwrap(sparse, "sparse"), axes_of(axis_count, axes));
  });
}

tsr_error* tsr_sparse_sum(tsr_context* context, const tsr_sparse* sparse, int32_t axis_count,
                          const int32_t* axes, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return sparse_sum(unwrap(context), unwrap(sparse, "sparse"), axes_of(axis_count, axes), flags);
  });
}

tsr_error* tsr_sparse_matmul(tsr_context* context, const tsr_sparse* sparse,
                             const tsr_tensor* dense, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return sparse_matmul(unwrap(context), unwrap(sparse, "sparse"), unwrap(dense, "dense"), flags);
  });
}

tsr_error* tsr_sparse_matmul_into(tsr_context* context, const tsr_sparse* sparse,
                                  const tsr_tensor* dense, uint32_t flags, tsr_tensor* result) {
  return perform([&] {
    sparse_matmul_into(unwrap(context), unwrap(sparse, "sparse"), unwrap(dense, "dense"), flags,
                       unwrap(result, "result"));
  });
}
