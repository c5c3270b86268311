#include "linalg/banded/gbsv.h"

#include <functional>
#include <numeric>

#include "linalg/banded/factored_solve.h"
#include "linalg/banded/gtsv.h"
#include "linalg/systems.h"
#include "ops/copy.h"

namespace tensor::linalg {
namespace {

DType solution_dtype(const BandedOperand& matrix, const View& rhs) {
  return inexact(promote(matrix.dtype(), rhs.dtype));
}

// Only where no factor would be used twice.
bool suits_one_pass(const Bands& bands, const View& result) {
  if (bands.below != 1 || bands.above != 1 || column_count(result) != 1) return false;
  const Dims batch = bands.distinct_batch();
  const int64_t systems = batch_axes(result, 2).size();
  return systems > 0 &&
         systems == std::accumulate(batch.begin(), batch.end(), int64_t{1}, std::multiplies<>());
}

bool try_one_pass(Context& context, const BandedOperand& matrix, const Sides& sides, DType computed,
                  uint32_t flags, Result kind) {
  const View result = sides.result;
  const Bands& bands = matrix.bands();
  if (kind == Result::is_new || !matrix.may_overlap(result)) {
    return try_gtsv(context, bands, sides.rhs, result, computed, flags, kind);
  }
  const Scratch scratch(context.heap(), checked_byte_count(result.dtype, result.shape));
  const Layout staged = Layout::row_major(scratch.of(), result.dtype, result.shape);
  if (!try_gtsv(context, bands, sides.rhs, staged, computed, flags, Result::is_new)) return false;
  transfer(context, staged, result);
  return true;
}

// Either way the matrices are read before the result is written, so the two may overlap. When one
// pass meets a singular matrix, the other way finds the first such and reports it.
void solve(Context& context, const BandedOperand& matrix, const View& rhs, const View& result,
           uint32_t flags, Result kind) {
  const Sides sides(rhs, result);
  const DType computed = computed_as(solution_dtype(matrix, rhs));
  if (suits_one_pass(matrix.bands(), sides.result) &&
      try_one_pass(context, matrix, sides, computed, flags, kind)) {
    return;
  }
  factor_and_solve(context, matrix.bands(), sides, computed, flags);
}

}  // namespace

Ref<Tensor> solve_banded(Context& context, const BandedOperand& matrix, const View& rhs,
                         uint32_t flags) {
  Ref<Tensor> result =
      Tensor::empty(context.heap(), solution_dtype(matrix, rhs), matrix.result_shape("rhs", rhs));
  solve(context, matrix, rhs, *result, flags, Result::is_new);
  return result;
}

void solve_banded_into(Context& context, const BandedOperand& matrix, const View& rhs,
                       uint32_t flags, Tensor& result) {
  result.require_writable(matrix.result_shape("rhs", rhs));
  require_castable(solution_dtype(matrix, rhs), result.dtype);
  const SafeOperand values(context, rhs, result, SafeOperand::InPlace::safe);
  solve(context, matrix, *values, result, flags, Result::is_the_callers);
}

}  // namespace tensor::linalg
