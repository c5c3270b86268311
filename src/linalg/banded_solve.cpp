#include "linalg/banded_solve.h"

#include <functional>
#include <numeric>

#include "linalg/band_factors.h"
#include "linalg/systems.h"
#include "linalg/tridiagonal.h"
#include "ops/copy.h"

namespace tensor::linalg {
namespace {

DType solution_dtype(const BandedOperand& matrix, const View& rhs) {
  return inexact(promote(matrix.dtype(), rhs.dtype));
}

void factor_and_solve(Context& context, const BandedOperand& matrix, const Sides& sides,
                      DType computed) {
  const Bands& bands = matrix.bands();
  // A real matrix stays real beside complex right-hand sides.
  const DType dtype = is_complex(matrix.dtype()) ? computed : component_of(computed);
  BandFactors factors(context.isa(), bands, bands.distinct_batch(), Method::lu, dtype);
  const Scratch memory(context.heap(), factors.bytes());
  const double share = factoring_share(View(bands.parts[Bands::kMain].batch).size(), bands.order,
                                       2 + static_cast<double>(bands.below) / 16, sides.result);
  in_stage(context, 0, share, [&] { factors.compute(context, bands, memory.of()); });
  const Stage stage(context, share, 1);
  if (View(sides.result).size() == 0) return;
  write_as(context, sides.result, computed,
           [&](const View& solution) { factors.solve(context, sides.rhs, solution, false); });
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
                  Result kind) {
  const View result = sides.result;
  const Bands& bands = matrix.bands();
  if (kind == Result::is_new || !matrix.may_overlap(result)) {
    return try_solve_tridiagonal(context, bands, sides.rhs, result, computed, kind);
  }
  const Scratch scratch(context.heap(), checked_byte_count(result.dtype, result.shape));
  const Layout staged = Layout::row_major(scratch.of(), result.dtype, result.shape);
  if (!try_solve_tridiagonal(context, bands, sides.rhs, staged, computed, Result::is_new))
    return false;
  transfer(context, staged, result);
  return true;
}

// Either way the matrices are read before the result is written, so the two may overlap. When one
// pass meets a zero pivot, the other way finds the first such and reports it.
void solve(Context& context, const BandedOperand& matrix, const View& rhs, const View& result,
           Result kind) {
  const Sides sides(rhs, result);
  const DType computed = computed_as(solution_dtype(matrix, rhs));
  if (suits_one_pass(matrix.bands(), sides.result) &&
      try_one_pass(context, matrix, sides, computed, kind)) {
    return;
  }
  factor_and_solve(context, matrix, sides, computed);
}

}  // namespace

Ref<Tensor> solve_banded(Context& context, const BandedOperand& matrix, const View& rhs) {
  Ref<Tensor> result =
      Tensor::empty(context.heap(), solution_dtype(matrix, rhs), matrix.result_shape("rhs", rhs));
  solve(context, matrix, rhs, *result, Result::is_new);
  return result;
}

void solve_banded_into(Context& context, const BandedOperand& matrix, const View& rhs,
                       Tensor& result) {
  result.require_writable(matrix.result_shape("rhs", rhs));
  require_castable(solution_dtype(matrix, rhs), result.dtype);
  const SafeOperand values(context, rhs, result, SafeOperand::InPlace::safe);
  solve(context, matrix, *values, result, Result::is_the_callers);
}

}  // namespace tensor::linalg
