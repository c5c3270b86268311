#include "linalg/dense/dense.h"

#include <optional>

#include "linalg/dense/dense_factor.h"
#include "linalg/systems.h"
#include "ops/copy.h"

namespace tensor::linalg {
namespace {

void require_square(const View& matrix) {
  if (matrix.rank() < 2 || row_count(matrix) != column_count(matrix)) {
    fail(TSR_SHAPE_MISMATCH, "matrix must be square, [..., N, N], not ", matrix.shape);
  }
}

Bands whole(const View& matrix) {
  return Bands::dense(matrix, row_count(matrix), row_count(matrix));
}

Ref<Factor> safeguarded(Context& context, const View& matrix, DType dtype, DenseKind kind,
                        Norms norms, uint32_t flags) {
  require_square(matrix);
  Ref<Factor> factor = factor_dense(context, matrix, dtype, kind, norms);
  const bool upper = kind == DenseKind::cholesky_of_upper;
  factor->safeguard(context, kind == DenseKind::lu ? whole(matrix) : whole(matrix).hermitian(upper),
                    flags);
  return factor;
}

// For one solve, of this many elements. Whichever of the two is the larger reports the progress.
Ref<Factor> lu_for_solve(Context& context, const View& matrix, DType dtype, uint32_t flags,
                         int64_t elements) {
  std::optional<Unreported> unreported;
  if (context.is_watched() && elements >= View(stored_part(matrix)).size())
    unreported.emplace(context);
  return safeguarded(context, matrix, dtype, DenseKind::lu, Norms::skipped, flags);
}

Ref<Factor> lu_for_determinant(Context& context, const View& matrix) {
  require_square(matrix);
  Ref<Factor> factor =
      factor_dense(context, matrix, factored_as(matrix.dtype), DenseKind::lu, Norms::skipped);
  factor->safeguard_determinants(context, whole(matrix));
  return factor;
}

// Rounds what was computed in float32 back to a 16-bit float.
Ref<Tensor> narrowed(Context& context, Ref<Tensor> result, DType dtype) {
  return is_half(dtype) ? cast(context, *result, dtype) : std::move(result);
}

}  // namespace

Ref<Factor> lu(Context& context, const View& matrix, uint32_t flags) {
  require_known_flags(flags, kSingularFlags);
  return safeguarded(context, matrix, factored_as(matrix.dtype), DenseKind::lu, Norms::kept, flags);
}

Ref<Factor> cholesky(Context& context, const View& matrix, uint32_t flags) {
  require_known_flags(flags, TSR_UPPER | kSingularFlags);
  const DenseKind kind =
      (flags & TSR_UPPER) != 0 ? DenseKind::cholesky_of_upper : DenseKind::cholesky_of_lower;
  return safeguarded(context, matrix, factored_as(matrix.dtype), kind, Norms::kept, flags);
}

Ref<Tensor> solve_dense(Context& context, const View& matrix, const View& rhs, uint32_t flags) {
  require_known_flags(flags, TSR_ADJOINT | kSingularFlags);
  require_square(matrix);
  const Dims shape = applied_shape({"matrix", matrix, 2}, column_count(matrix), "rhs", rhs);
  const DType dtype = inexact(promote(matrix.dtype, rhs.dtype));
  const Ref<Tensor> solution = Tensor::empty(context.heap(), computed_as(dtype), shape);
  // A real matrix is factored as one, in the precision of the solution.
  const DType factored = is_complex(matrix.dtype) ? dtype : component_of(solution->dtype);
  const Ref<Factor> factor = lu_for_solve(context, matrix, factored, flags, solution->size());
  if (solution->size() > 0) {
    const Sides sides(rhs, *solution);
    factor->solve(context, sides.rhs, sides.result, (flags & TSR_ADJOINT) != 0);
  }
  return narrowed(context, solution, dtype);
}

Ref<Tensor> inv(Context& context, const View& matrix, uint32_t flags) {
  require_known_flags(flags, kSingularFlags);
  const Ref<Factor> factor =
      lu_for_solve(context, matrix, factored_as(matrix.dtype), flags, matrix.size());
  return narrowed(context, factor_inv(context, *factor), matrix.dtype);
}

Ref<Tensor> det(Context& context, const View& matrix) {
  return narrowed(context, factor_det(context, *lu_for_determinant(context, matrix)), matrix.dtype);
}

std::array<Ref<Tensor>, 2> slogdet(Context& context, const View& matrix) {
  std::array<Ref<Tensor>, 2> results =
      factor_slogdet(context, *lu_for_determinant(context, matrix));
  for (Ref<Tensor>& result : results) result = narrowed(context, result, matrix.dtype);
  return results;
}

}  // namespace tensor::linalg
