#pragma once

// The short way for one small product: on the stack, with no plan, threads or progress. It sums as
// the route that gemm would choose does, so the bits are the same.

#include <bit>
#include <cstdint>

#include "kernels/linalg/gemm_small.h"
#include "linalg/blas/gemm_thin.h"
#include "runtime/context.h"

namespace tensor::linalg {

using kernels::GemmTile;

// Beyond these, setting up the long way is a small part of the time.
inline constexpr int64_t kLongestSmallSide = 64;
inline constexpr int64_t kMostSmallTerms = 1 << 16;

// Up to this many terms, taking an element at a time costs less than transposing an operand.
inline constexpr int64_t kMostStridedTerms = 128;

inline bool is_small(const GemmShape& shape) {
  const auto less_one = [](int64_t length) { return static_cast<uint64_t>(length - 1); };
  static_assert(std::has_single_bit(uint64_t{kLongestSmallSide}));
  return (less_one(shape.rows) | less_one(shape.columns) | less_one(shape.depth)) <
             kLongestSmallSide &&
         shape.rows * shape.columns * shape.depth <= kMostSmallTerms;
}

inline bool can_read_rows(const GemmTile& product, int64_t size) {
  const auto& [rows, columns, depth] = product.shape;
  return product.right.column_step == size || rows * columns * depth <= kMostStridedTerms;
}

// The parts of try_small_gemm that are too long to inline.
bool try_thin_or_strided_gemm(const Context& context, DType dtype, const GemmTile& product);
void repair_small_gemm(const Context& context, DType dtype, const GemmTile& product);

// `way` is `product` or its transpose, with operands that the kernel for `form` can read.
inline void run_small_gemm(const Context& context, DType dtype, kernels::GemmForm form,
                           const GemmTile& way, const GemmTile& product) {
  if (!kernels::gemm_small(context.isa(), dtype, form, way))
    repair_small_gemm(context, dtype, product);
}

// For a small shape in a dtype that matrices are factored in, and a row-major result. It declines,
// having written nothing, if it would have to copy more than the stack has room for.
inline bool try_small_gemm(const Context& context, DType dtype, const GemmTile& product) {
  if (may_be_unpacked(product.shape) || !can_read_rows(product, product.result.column_step))
    return try_thin_or_strided_gemm(context, dtype, product);
  run_small_gemm(context, dtype, kernels::GemmForm::strips, product, product);
  return true;
}

}  // namespace tensor::linalg
