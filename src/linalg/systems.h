#pragma once

// What every way of solving A x = rhs has in common.

#include <algorithm>
#include <cstdint>

#include "core/layout.h"
#include "core/promotion.h"
#include "iter/transfer.h"
#include "linalg/matrices.h"
#include "runtime/context.h"
#include "runtime/scratch.h"

namespace tensor::linalg {

inline DType inexact(DType dtype) { return is_inexact(dtype) ? dtype : DType::float64; }

// The dtype that a matrix is factored in.
inline DType factored_as(DType dtype) { return computed_as(inexact(dtype)); }

// As `visit`, for the four dtypes that matrices are factored in.
template <class Visitor>
void visit_computed(DType dtype, const Visitor& visitor) {
  if (dtype == DType::float32) return visitor(float{});
  if (dtype == DType::float64) return visitor(double{});
  if (dtype == DType::complex64) return visitor(std::complex<float>{});
  visitor(std::complex<double>{});
}

// The shape of the result when square matrices are applied to `operand`: [..., N, M] or a vector.
inline Dims applied_shape(const Batched& matrices, int64_t order, const char* name,
                          const View& operand) {
  require_rank(operand, 1, name, "[..., N, M] or [N]");
  const Extents inner = operand.shape.last(std::min<size_t>(operand.rank(), 2));
  if (inner[0] != order) {
    fail(TSR_SHAPE_MISMATCH, "the matrix of ", matrices.name, " ", matrices.tensor.shape, " is ",
         order, " x ", order, ", but ", name, " ", operand.shape, " has ", inner[0], " rows",
         inner.back() == order ? "; a batch of vectors is [..., N, 1]" : "");
  }
  Dims shape = broadcast_batches(matrices, {name, operand, inner.size()});
  require_rank_fits(static_cast<int64_t>(shape.size()) + 2);
  shape.append(inner);
  return shape;
}

// A right-hand side and its result, each with an axis of columns even if they are vectors.
struct Sides {
  Sides(const View& given, const View& wanted) : rhs(given), result(wanted) {
    if (given.rank() > 1) return;
    rhs.add_axis(1, 0);
    result.add_axis(1, 0);
  }

  Layout rhs;
  Layout result;
};

// Calls write(a row-major view like `result`, of `dtype`), and copies that to `result`.
template <class Write>
void write_through_scratch(Context& context, const View& result, DType dtype, const Write& write) {
  const Scratch scratch(context.heap(), checked_byte_count(dtype, result.shape));
  const Layout staged = Layout::row_major(scratch.of(), dtype, result.shape);
  write(staged);
  transfer(context, staged, result);
}

// Calls write(a view like `result`, of `dtype`), which is `result` itself if possible.
template <class Write>
void write_as(Context& context, const View& result, DType dtype, const Write& write) {
  if (result.dtype == dtype) return write(result);
  write_through_scratch(context, result, dtype, write);
}

}  // namespace tensor::linalg
