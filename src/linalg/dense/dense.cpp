#include "linalg/dense/dense.h"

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

Ref<Factor> factor_of(Context& context, const View& matrix, DType dtype, DenseKind kind,
                      Norms norms) {
  require_square(matrix);
  return Factor::create<DenseFactor>(context.heap(), context, matrix, dtype, kind, norms);
}

Bands whole(const View& matrix) {
  return Bands::dense(matrix, row_count(matrix), row_count(matrix));
}

// For `share` of the progress.
Ref<Factor> safeguarded_lu(Context& context, const View& matrix, DType dtype, Norms norms,
                           uint32_t flags, double share) {
  const Stage stage(context, 0, share);
  Ref<Factor> factor = factor_of(context, matrix, dtype, DenseKind::lu, norms);
  factor->safeguard(context, whole(matrix), flags);
  return factor;
}

// Calls read(the factor), which takes little time.
template <class Read>
auto read_lu(Context& context, const View& matrix, const Read& read) {
  constexpr double kShare = 0.9;
  const Ref<Factor> factor = in_stage(context, 0, kShare, [&] {
    Ref<Factor> made =
        factor_of(context, matrix, factored_as(matrix.dtype), DenseKind::lu, Norms::skipped);
    made->safeguard_determinants(context, whole(matrix));
    return made;
  });
  const Stage stage(context, kShare, 1);
  return read(context, *factor);
}

// Rounds what was computed in float32 back to a 16-bit float.
Ref<Tensor> narrowed(Context& context, Ref<Tensor> result, DType dtype) {
  return is_half(dtype) ? cast(context, *result, dtype) : std::move(result);
}

}  // namespace

Ref<Factor> lu(Context& context, const View& matrix, uint32_t flags) {
  require_known_flags(flags, kSingularFlags);
  return safeguarded_lu(context, matrix, factored_as(matrix.dtype), Norms::kept, flags, 1);
}

Ref<Factor> cholesky(Context& context, const View& matrix, uint32_t flags) {
  require_known_flags(flags, TSR_UPPER | kSingularFlags);
  const bool upper = (flags & TSR_UPPER) != 0;
  const DenseKind kind = upper ? DenseKind::cholesky_of_upper : DenseKind::cholesky_of_lower;
  Ref<Factor> factor = factor_of(context, matrix, factored_as(matrix.dtype), kind, Norms::kept);
  factor->safeguard(context, whole(matrix).hermitian(upper), flags);
  return factor;
}

Ref<Tensor> solve_dense(Context& context, const View& matrix, const View& rhs, uint32_t flags) {
  require_known_flags(flags, TSR_ADJOINT | kSingularFlags);
  require_square(matrix);
  const Dims shape = applied_shape({"matrix", matrix, 2}, column_count(matrix), "rhs", rhs);
  const DType dtype = inexact(promote(matrix.dtype, rhs.dtype));
  const Ref<Tensor> solution = Tensor::empty(context.heap(), computed_as(dtype), shape);
  // A real matrix is factored as one, in the precision of the solution.
  const DType factored = is_complex(matrix.dtype) ? dtype : component_of(solution->dtype);
  const int64_t order = column_count(matrix);
  const double share = factoring_share(View(stored_part(batch_axes(matrix, 2))).size(), order,
                                       static_cast<double>(order) / 3, *solution);
  const Ref<Factor> factor =
      safeguarded_lu(context, matrix, factored, Norms::skipped, flags, share);
  const Stage stage(context, share, 1);
  if (solution->size() > 0) {
    const Sides sides(rhs, *solution);
    factor->solve(context, sides.rhs, sides.result, (flags & TSR_ADJOINT) != 0);
  }
  return narrowed(context, solution, dtype);
}

Ref<Tensor> inv(Context& context, const View& matrix, uint32_t flags) {
  require_known_flags(flags, kSingularFlags);
  // The solves are three times the arithmetic.
  constexpr double kShare = 0.25;
  const Ref<Factor> factor =
      safeguarded_lu(context, matrix, factored_as(matrix.dtype), Norms::skipped, flags, kShare);
  const Stage stage(context, kShare, 1);
  return narrowed(context, factor_inv(context, *factor), matrix.dtype);
}

Ref<Tensor> det(Context& context, const View& matrix) {
  return narrowed(context, read_lu(context, matrix, factor_det), matrix.dtype);
}

std::array<Ref<Tensor>, 2> slogdet(Context& context, const View& matrix) {
  std::array<Ref<Tensor>, 2> results = read_lu(context, matrix, factor_slogdet);
  for (Ref<Tensor>& result : results) result = narrowed(context, result, matrix.dtype);
  return results;
}

}  // namespace tensor::linalg
