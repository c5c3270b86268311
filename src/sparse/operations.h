#pragma once

#include <tensor.h>

#include <array>
#include <cstdint>

#include "base/ref.h"
#include "core/layout.h"
#include "core/tensor.h"
#include "runtime/context.h"
#include "sparse/sparse.h"

namespace tensor {

// The elements of x that are not zero, in row-major order.
Ref<Sparse> from_dense(Context& context, const View& x);

// Casts each value to the dtype of `cells`, which broadcasts to the sparse shape, and adds it to
// its cell. For float64 parts, `excess` may be a twin of row-major `cells` that collects rounding
// errors. `offsets` are as for a Locator.
void add_entries(Context& context, const Sparse& sparse, const View& cells,
                 std::byte* excess = nullptr, const uint32_t* offsets = nullptr);

// Repeats add up from zero, in stored order, and floats are rounded once.
Ref<Tensor> to_dense(Context& context, const Sparse& sparse);

// The dense form in the result's dtype, plus the operand.
Ref<Tensor> sparse_plus_dense(Context& context, const Sparse& sparse, const Tensor& operand);

Ref<Sparse> from_csr(Context& context, const View& offsets, const View& columns,
                     const Tensor& values, int64_t column_count);

// The offsets, columns and values of the coalesced matrix. Those not wanted are left null.
std::array<Ref<Tensor>, 3> to_csr(Context& context, const Sparse& sparse,
                                  const std::array<bool, 3>& wanted);

// The entries in row-major order, with repeats added up in stored order and in a dtype that the
// sparse tensor's promotes to, by default its own.
Ref<Sparse> coalesce(Context& context, const Sparse& sparse, DType dtype);
inline Ref<Sparse> coalesce(Context& context, const Sparse& sparse) {
  return coalesce(context, sparse, sparse.dtype());
}

// Axis i of the result is axis axes[i]. The entries keep their order and share their values.
Ref<Sparse> permute(Context& context, const Sparse& sparse, AxisList axes);

// op(value, dense element) for each stored cell, on the same pattern unless repeats had to be added
// up first.
Ref<Sparse> sparse_dense_binary(Context& context, tsr_binary_op op, const Sparse& sparse,
                                const Tensor& operand);

// The dense sums over some axes, in the dtype of a dense sum.
Ref<Tensor> sparse_sum(Context& context, const Sparse& sparse, AxisList axes, uint32_t flags);

// A sparse matrix, or with TSR_ADJOINT its conjugate transpose, times [..., N, M] or a vector.
Ref<Tensor> sparse_matmul(Context& context, const Sparse& sparse, const View& dense,
                          uint32_t flags);
void sparse_matmul_into(Context& context, const Sparse& sparse, const View& dense, uint32_t flags,
                        Tensor& result);

}  // namespace tensor
