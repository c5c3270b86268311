#include "linalg/banded/gbsv.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>

#include "linalg/banded/gbtrf.h"
#include "linalg/banded/gtsv_solver.h"
#include "ops/copy.h"

namespace tensor::linalg {
namespace {

// gtsv keeps no factors, so it serves only matrices that have one right-hand side each.
bool can_take_gtsv(const Bands& bands, const View& solution) {
  if (bands.below != 1 || bands.above != 1 || column_count(solution) != 1) return false;
  const Dims batch = bands.distinct_batch();
  const int64_t systems = batch_axes(solution, 2).size();
  return systems > 0 &&
         systems == std::accumulate(batch.begin(), batch.end(), int64_t{1}, std::multiplies<>());
}

// Fused kernels read the operands where they lie, and need a whole system to fit in the least
// scratch that any number of threads leaves each.
bool can_fuse(const BandedSystem& system, const kernels::GtsvVariant& kernels) {
  const int64_t size = size_of(system.computed);
  const auto is_plain = [&](const View& x) {
    return x.dtype == system.computed && step_from_end(x, 2) == size;
  };
  return kernels.takes_operands() && system.bands.order >= kernels::GtsvOperands::kFewestRows &&
         system.bands.order <= GtsvSolver::kFewestArraysBytes / (4 * kernels.systems * size) &&
         system.bands.has_plain_runs(system.computed) && is_plain(system.rhs) &&
         is_plain(system.solution);
}

// Each route pays wherever it can serve, but vectors across systems must be half full. `guards`
// says whether a failure must leave the solution as it was.
GbsvPlan choose_route(const Context& context, const BandedSystem& system, bool guards) {
  const auto takes = [&](Route route, bool pays = true) {
    return prefers(context, route, pays) && take(context, route) == route;
  };
  if (!can_take_gtsv(system.bands, system.solution)) return {take(context, Route::gbsv)};
  const auto& kernels = kernels::gtsv_kernels(context.isa(), system.computed).interleaved;
  const View systems = batch_axes(system.solution, 2);
  const int64_t longest = systems.rank() == 0 ? 1 : std::ranges::max(systems.shape);
  GbsvPlan plan{Route::gtsv};
  if (longest >= kernels.systems && can_fuse(system, kernels) && takes(Route::gtsv_fused)) {
    plan = {Route::gtsv_fused, kernels.systems};
  } else if (longest > 1 && takes(Route::gtsv_interleaved, 2 * longest >= kernels.systems)) {
    plan = {Route::gtsv_interleaved, kernels.systems};
  } else if (!takes(Route::gtsv)) {
    return {take(context, Route::gbsv)};
  }
  plan.guards = guards && systems.size() > std::min(longest, plan.lanes);
  plan.backs_up = plan.guards && takes(Route::gtsv_backup);
  return plan;
}

DType solution_dtype(const BandedOperand& matrix, const View& rhs) {
  return inexact(promote(matrix.dtype(), rhs.dtype));
}

// When gtsv meets a singular matrix, gbsv finds the first such and reports it.
void solve(Context& context, const BandedOperand& matrix, const View& rhs, const View& result,
           uint32_t flags, bool guards) {
  const Sides sides(rhs, result);
  const BandedSystem system{matrix.bands(), sides.rhs, sides.result,
                            computed_as(solution_dtype(matrix, rhs)), flags};
  const GbsvPlan plan = choose_route(context, system, guards);
  if (plan.route == Route::gbsv || !try_gtsv(context, system, plan)) gbsv(context, system);
}

}  // namespace

// The factors lie in scratch, so that nothing is allocated once warm.
void gbsv(Context& context, const BandedSystem& system) {
  const Bands& bands = system.bands;
  // A real matrix stays real beside complex right-hand sides.
  const bool is_real = std::ranges::none_of(
      bands.parts, [](const Bands::Part& part) { return is_complex(part.batch.dtype); });
  const Dims batch = bands.distinct_batch();
  BandedFactor factor(context, bands, batch, batch,
                      is_real ? component_of(system.computed) : system.computed, Method::lu,
                      {TSR_BANDS_BY_COLUMN, bands.below, bands.above});
  const Scratch memory(context.heap(), factor.bytes());
  {
    // Solving dominates if the right-hand sides are larger than the bands.
    std::optional<Unreported> unreported;
    if (system.solution.size() > factor.held_count() * bands.order * bands.count())
      unreported.emplace(context);
    factor.compute(context, bands, memory.of());
    factor.safeguard(context, bands, system.flags);
  }
  if (system.solution.size() == 0) return;
  write_as(context, system.solution, system.computed,
           [&](const View& solution) { factor.solve(context, system.rhs, solution, false); });
}

Ref<Tensor> solve_banded(Context& context, const BandedOperand& matrix, const View& rhs,
                         uint32_t flags) {
  Ref<Tensor> result =
      Tensor::empty(context.heap(), solution_dtype(matrix, rhs), matrix.result_shape("rhs", rhs));
  solve(context, matrix, rhs, *result, flags, false);
  return result;
}

void solve_banded_into(Context& context, const BandedOperand& matrix, const View& rhs,
                       uint32_t flags, Tensor& result) {
  result.require_writable(matrix.result_shape("rhs", rhs));
  const DType dtype = solution_dtype(matrix, rhs);
  require_castable(dtype, result.dtype);
  if (matrix.may_overlap(result)) {
    return write_through_scratch(context, result, computed_as(dtype), [&](const View& staged) {
      solve(context, matrix, rhs, staged, flags, false);
    });
  }
  const SafeOperand values(context, rhs, result, SafeOperand::InPlace::safe);
  solve(context, matrix, *values, result, flags, true);
}

}  // namespace tensor::linalg
