#include "linalg/banded/factored_solve.h"

#include <algorithm>

#include "linalg/banded/banded_factor.h"
#include "linalg/banded/gbtrf.h"
#include "linalg/safeguards/singularity.h"

namespace tensor::linalg {
namespace {

// Keeps its factors in scratch, so that it allocates nothing once warm. Returns false, with nothing
// written, unless all of them are sound.
bool try_in_scratch(Context& context, const Bands& bands, const Sides& sides, DType dtype,
                    DType computed, uint32_t flags) {
  const Dims batch = bands.distinct_batch();
  BandFactors factors(context.isa(), bands, batch, Method::lu, dtype);
  const int64_t count = factors.count();
  const size_t factor_bytes = round_up(factors.bytes(), sizeof(double));
  const Scratch memory(context.heap(),
                       factor_bytes + (factors.finds_norms() ? count * sizeof(double) : 0));
  auto* norms =
      factors.finds_norms() ? reinterpret_cast<double*>(memory.of() + factor_bytes) : nullptr;
  if (norms != nullptr) std::fill_n(norms, count, 0);
  const double share =
      factoring_share(count, bands.order, 2 + static_cast<double>(bands.below) / 16, sides.result);
  in_stage(context, 0, share, [&] { factors.compute(context, bands, memory.of(), norms); });
  const TriangularFactors triangles = factors.factors();
  PivotRange pivots{};
  {
    const Stage stage(context, share, share);
    const SingularityCheck check(context, bands, triangles, norms, criteria_for(dtype, flags));
    if (!check.all_sound()) return false;
    pivots = check.pivot_range();
  }
  const Stage stage(context, share, 1);
  if (View(sides.result).size() == 0) return true;
  write_as(context, sides.result, computed, [&](const View& solution) {
    const View rhs = sides.rhs;
    solve_in_range(context, triangles, pivots, rhs, solution, computed,
                   [&] { factors.solve(context, rhs, solution, false); });
  });
  return true;
}

}  // namespace

void factor_and_solve(Context& context, const Bands& bands, const Sides& sides, DType computed,
                      uint32_t flags) {
  // A real matrix stays real beside complex right-hand sides.
  const bool is_real = std::ranges::none_of(
      bands.parts, [](const Bands::Part& part) { return is_complex(part.batch.dtype); });
  const DType dtype = is_real ? component_of(computed) : computed;
  if (try_in_scratch(context, bands, sides, dtype, computed, flags)) return;
  const Dims batch = bands.distinct_batch();
  const Ref<Factor> factor = factor_bands(context, bands, batch, batch, dtype, Method::lu,
                                          {TSR_BANDS_BY_COLUMN, bands.below, bands.above});
  factor->safeguard(context, bands, flags);
  if (View(sides.result).size() == 0) return;
  write_as(context, sides.result, computed,
           [&](const View& solution) { factor->solve(context, sides.rhs, solution, false); });
}

}  // namespace tensor::linalg
