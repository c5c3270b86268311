#include "linalg/dense/dense.h"

#include <optional>

#include "linalg/dense/dense_factor.h"
#include "linalg/dense/small.h"
#include "linalg/systems.h"
#include "ops/copy.h"

namespace tensor::linalg {
namespace {

Ref<SquareFactor> safeguarded(Context& context, const View& matrix, DenseKind kind,
                              uint32_t flags) {
  if (Ref<SquareFactor> small = try_small_factor(context, matrix, kind, flags)) return small;
  require_squares(matrix, "matrix");
  Ref<SquareFactor> factor =
      factor_dense(context, matrix, factored_as(matrix.dtype), kind, Norms::kept);
  factor->safeguard(context, read_by(kind, matrix), flags);
  return factor;
}

// The factors for one call. They lie in scratch, so that nothing is allocated once warm.
class ScratchLu {
 public:
  // For a solve of this many elements. Whichever of the two is the larger reports the progress.
  ScratchLu(Context& context, const View& matrix, DType dtype, uint32_t flags, int64_t elements)
      : ScratchLu(context.heap(), matrix, dtype) {
    if (factor_.try_small(context, matrix, flags, memory_.of())) return;
    std::optional<Unreported> unreported;
    if (context.is_watched() && elements >= View(stored_part(matrix)).size())
      unreported.emplace(context);
    factor_.compute(context, matrix, memory_.of());
    factor_.safeguard(context, read_by(DenseKind::lu, matrix), flags);
  }

  // For determinants.
  ScratchLu(Context& context, const View& matrix)
      : ScratchLu(context.heap(), matrix, factored_as(matrix.dtype)) {
    if (factor_.try_small(context, matrix, TSR_ALLOW_SINGULAR, memory_.of())) return;
    factor_.compute(context, matrix, memory_.of());
    factor_.safeguard_determinants(context, read_by(DenseKind::lu, matrix));
  }

  const SquareFactor& operator*() const { return factor_; }

 private:
  ScratchLu(Heap& heap, const View& matrix, DType dtype)
      : factor_(heap, matrix, dtype, DenseKind::lu, Norms::skipped),
        memory_(heap, factor_.bytes()) {}

  DenseFactor factor_;
  BasicScratch<1024> memory_;
};

constexpr uint32_t kSolveFlags = TSR_ADJOINT | kSingularFlags;

bool is_small_system(const View& matrix, const View& rhs, uint32_t flags) {
  return (flags & ~kSolveFlags) == 0 && is_small(matrix) &&
         is_small_side(rhs, matrix.dtype, matrix.shape[0]);
}

Dims solution_shape(const View& matrix, const View& rhs, uint32_t flags) {
  require_known_flags(flags, kSolveFlags);
  require_squares(matrix, "matrix");
  return applied_shape({"matrix", matrix, 2}, column_count(matrix), "rhs", rhs);
}

DType solution_dtype(const View& matrix, const View& rhs) {
  return inexact(promote(matrix.dtype, rhs.dtype));
}

// `rhs` is exactly `result` or apart from it. The matrix is not read once the solve has begun.
[[gnu::noinline]] void gesv(Context& context, const View& matrix, const View& rhs, uint32_t flags,
                            const View& result) {
  const DType computed = computed_as(solution_dtype(matrix, rhs));
  // A real matrix is factored as one, in the precision of the solution.
  const DType factored = is_complex(matrix.dtype) ? computed : component_of(computed);
  const ScratchLu lu(context, matrix, factored, flags, result.size());
  if (result.size() == 0) return;
  const Sides sides(rhs, result);
  write_as(context, sides.result, computed, [&](const View& solution) {
    (*lu).solve(context, sides.rhs, solution, (flags & TSR_ADJOINT) != 0);
  });
}

[[gnu::noinline]] void invert(Context& context, const View& matrix, uint32_t flags,
                              const View& result) {
  const ScratchLu lu(context, matrix, factored_as(matrix.dtype), flags, matrix.size());
  write_inverse(context, *lu, result);
}

// Rounds what was computed in float32 back to a 16-bit float.
Ref<Tensor> narrowed(Context& context, Ref<Tensor> result, DType dtype) {
  return is_half(dtype) ? cast(context, *result, dtype) : std::move(result);
}

}  // namespace

Ref<SquareFactor> lu(Context& context, const View& matrix, uint32_t flags) {
  require_known_flags(flags, kSingularFlags);
  return safeguarded(context, matrix, DenseKind::lu, flags);
}

Ref<SquareFactor> cholesky(Context& context, const View& matrix, uint32_t flags) {
  require_known_flags(flags, TSR_UPPER | kSingularFlags);
  const DenseKind kind =
      (flags & TSR_UPPER) != 0 ? DenseKind::cholesky_of_upper : DenseKind::cholesky_of_lower;
  return safeguarded(context, matrix, kind, flags);
}

Ref<Tensor> solve_dense(Context& context, const View& matrix, const View& rhs, uint32_t flags) {
  const bool small = is_small_system(matrix, rhs, flags);
  Ref<Tensor> result = small ? Tensor::empty(context.heap(), rhs.dtype, rhs.shape)
                             : Tensor::empty(context.heap(), solution_dtype(matrix, rhs),
                                             solution_shape(matrix, rhs, flags));
  if (!small || !try_small_gesv(context, matrix, rhs, flags, *result))
    gesv(context, matrix, rhs, flags, *result);
  return result;
}

void solve_dense_into(Context& context, const View& matrix, const View& rhs, uint32_t flags,
                      Tensor& result) {
  if (is_small_system(matrix, rhs, flags) && can_take_answer(result, rhs) &&
      try_small_gesv(context, matrix, rhs, flags, result)) {
    return;
  }
  result.require_writable(solution_shape(matrix, rhs, flags));
  require_castable(solution_dtype(matrix, rhs), result.dtype);
  const SafeOperand values(context, rhs, result, SafeOperand::InPlace::safe);
  gesv(context, matrix, *values, flags, result);
}

Ref<Tensor> inv(Context& context, const View& matrix, uint32_t flags) {
  require_known_flags(flags, kSingularFlags);
  require_squares(matrix, "matrix");
  Ref<Tensor> result = Tensor::empty(context.heap(), inexact(matrix.dtype), matrix.shape);
  if (!is_small(matrix) || !try_small_inverse(context, matrix, flags, *result))
    invert(context, matrix, flags, *result);
  return result;
}

void inv_into(Context& context, const View& matrix, uint32_t flags, Tensor& result) {
  require_known_flags(flags, kSingularFlags);
  if (is_small(matrix) && can_take_answer(result, matrix) &&
      try_small_inverse(context, matrix, flags, result)) {
    return;
  }
  require_squares(matrix, "matrix");
  result.require_writable(matrix.shape);
  require_castable(inexact(matrix.dtype), result.dtype);
  invert(context, matrix, flags, result);
}

Ref<Tensor> det(Context& context, const View& matrix) {
  require_squares(matrix, "matrix");
  return narrowed(context, factor_det(context, *ScratchLu(context, matrix)), matrix.dtype);
}

std::array<Ref<Tensor>, 2> slogdet(Context& context, const View& matrix) {
  require_squares(matrix, "matrix");
  std::array<Ref<Tensor>, 2> results = factor_slogdet(context, *ScratchLu(context, matrix));
  for (Ref<Tensor>& result : results) result = narrowed(context, result, matrix.dtype);
  return results;
}

}  // namespace tensor::linalg
