#include "linalg/blas/trsm.h"

#include <algorithm>
#include <cstdlib>

#include "iter/batch.h"
#include "kernels/linalg/unpacked_tbsv.h"
#include "linalg/blas/pivoted_tbsm.h"
#include "linalg/blas/trsm_routes.h"
#include "linalg/matrices.h"
#include "linalg/route.h"

namespace tensor::linalg {
namespace {

// The systems of a call, as lower triangular ones.
struct TrsmBatch {
  TrsmBatch(const Triangles& given, const View& sides, const View& solutions, DType dtype)
      : triangles(given),
        rhs(batch_axes(sides, 2)),
        solution(batch_axes(solutions, 2)),
        computed(dtype),
        first{given.first, first_matrix(sides), first_matrix(solutions), column_count(solutions)},
        entries(solution.shape, given.batch, rhs, solution) {
    // An upper triangle is a lower one with its rows and columns counted from the other end.
    if (given.upper) {
      const int64_t last = first.lower.order - 1;
      Tile& elements = first.lower.elements;
      elements = {elements.at(last, last), -elements.row_step, -elements.column_step};
      for (Tile* tile : {&first.rhs, &first.solution})
        *tile = {tile->at(last, 0), -tile->row_step, tile->column_step};
    }
    // Vectors that share a triangle are the columns of one right-hand side.
    LoopPlan& loops = entries.loops();
    for (size_t level = 0; level < loops.size() && first.columns == 1; ++level) {
      if (loops[level].step(given.batch) != 0) continue;
      const auto shared = loops.take(level);
      first.columns = shared.length;
      first.rhs.column_step = shared.step(rhs);
      first.solution.column_step = shared.step(solution);
    }
  }

  // An item's panel of `width` columns. If it is interleaved, its systems are the columns instead.
  TrsmProblem at(const BatchItem& item, int64_t width) const {
    TrsmProblem problem = first.part(part_of(first.columns, width, item.part()));
    problem.lower.elements.start += item.offset(triangles.batch);
    problem.rhs.start += item.offset(rhs);
    problem.solution.start += item.offset(solution);
    if (item.lanes() == 1) return problem;
    problem.columns = item.count();
    problem.triangle_step = item.step(triangles.batch);
    problem.rhs.column_step = item.step(rhs);
    problem.solution.column_step = item.step(solution);
    return problem;
  }

  const Triangles& triangles;
  View rhs;
  View solution;
  DType computed;
  TrsmProblem first;
  Batch entries;
};

// == The choice of route ==

// Costs are in cycles, as measured on AVX2. A scalar solve loses time in each row, for each part of
// a complex number, and saves the planning and packing.
constexpr int64_t kLongestScalar = 512;
constexpr int64_t kScalarLossPerRow = 2;  // and 1 for each diagonal
constexpr int64_t kSetUp = 4200;
constexpr int64_t kSetUpPerDiagonal = 80;
// A row takes tbsv this long for each column, and tbsm this long for a strip of them.
constexpr int64_t kTbsvRow = 10;
constexpr int64_t kTbsvDiagonalsPerCycle = 4;
constexpr int64_t kTbsmRow = 16;  // and 1 for each diagonal
constexpr int64_t kMostTbsvColumns = 4;
// Past this many diagonals, interleaving them costs more than it saves.
constexpr int64_t kWidestInterleavedBand = 8;
// Up to this order, a system's own set-up would cost more than solving it for a few columns.
constexpr int64_t kLargestTinyOrder = 32;
constexpr int64_t kMostTinyColumns = 2;

bool scalar_pays(const Triangle& lower, DType computed) {
  const int64_t loss = (is_complex(computed) ? 2 : 1) * (kScalarLossPerRow + lower.bandwidth);
  return lower.order <= kLongestScalar &&
         lower.order * loss <= kSetUp + kSetUpPerDiagonal * lower.bandwidth;
}

// At least half of the lanes must be filled.
bool pays_to_interleave(const Context& context, const TrsmBatch& batch) {
  const auto& [lower, rhs, solution, columns, step] = batch.first;
  const int64_t lanes = kernels::packed_tbsm_kernels(context.isa(), batch.computed).interleave;
  if (2 * batch.entries.longest() < lanes) return false;
  if (lower.order <= kLargestTinyOrder) return columns <= kMostTinyColumns;
  return columns == 1 && lower.bandwidth <= kWidestInterleavedBand;
}

bool tbsv_pays(int64_t bandwidth, int64_t columns) {
  return columns == 1 ||
         (columns <= kMostTbsvColumns &&
          columns * (kTbsvRow + bandwidth / kTbsvDiagonalsPerCycle) < kTbsmRow + bandwidth);
}

Route choose_route(const Context& context, const TrsmBatch& batch) {
  const Triangle& lower = batch.first.lower;
  const int64_t columns = batch.first.columns;
  const DType computed = batch.computed;
  const View& triangles = batch.triangles.batch;
  const bool is_alone = batch.entries.items() == 1;
  const bool is_pivoted = lower.pivoting.when != Pivoting::When::never;
  const bool only_copies = triangles.dtype == computed && batch.rhs.dtype == computed &&
                           batch.solution.dtype == computed &&
                           !(batch.triangles.conjugated && is_complex(computed));
  if (is_alone && columns == 1 && !is_pivoted && only_copies &&
      prefers(context, Route::tbsv_scalar, scalar_pays(lower, computed))) {
    return Route::tbsv_scalar;
  }
  const Route interleaved = is_pivoted ? Route::pivoted_tbsv_interleaved : Route::tbsv_interleaved;
  if (!is_alone && prefers(context, interleaved, pays_to_interleave(context, batch)))
    return interleaved;
  if (is_pivoted) {
    return prefers(context, Route::pivoted_tbsv, columns == 1) ? Route::pivoted_tbsv
                                                               : Route::pivoted_tbsm;
  }
  const bool is_thin = tbsv_pays(lower.bandwidth, columns);
  // Packing by diagonals is slow where only the columns lie in runs.
  const bool by_columns = std::abs(lower.elements.row_step) == triangles.element_size();
  if (lower.is_full() && batch.solution.dtype == computed &&
      prefers(context, Route::trsm_blocked,
              lower.order > BlockedTrsm::kBlock && (by_columns || !is_thin))) {
    return Route::trsm_blocked;
  }
  return prefers(context, Route::tbsv, is_thin) ? Route::tbsv : Route::tbsm;
}

// == Running a batch ==

// Threads that work along the same rows prefetch each other's cache lines. That costs more than
// they gain, unless each has a long part of the row, or much arithmetic for each element.
int64_t most_panels(const TrsmProblem& problem, DType computed, int64_t grain) {
  constexpr int64_t kShortestPartBytes = 8 << 10;
  constexpr int64_t kFewestTerms = 24;
  const int64_t terms = problem.lower.bandwidth * (is_complex(computed) ? 2 : 1);
  const bool apart = std::abs(problem.solution.column_step) > std::abs(problem.solution.row_step);
  if (apart || terms >= kFewestTerms) return ceil_divide(problem.columns, grain);
  return std::max<int64_t>(problem.columns * size_of(computed) / kShortestPartBytes, 1);
}

// A rough guess, for choosing the number of threads.
double nanoseconds_for(const TrsmBatch& batch) {
  const Triangle& lower = batch.first.lower;
  const double rows = static_cast<double>(batch.entries.items()) * static_cast<double>(lower.order);
  const auto bytes =
      static_cast<double>(batch.first.columns * size_of(batch.computed) + kCacheLine);
  return rows * bytes * (0.04 + 0.005 * static_cast<double>(lower.bandwidth));
}

// Shares out whole systems and, when those are too few, panels of their columns. Returns
// use(cost, routine) for the batch's driver.
template <class Use>
[[gnu::noinline]] auto plan(const Context& context, TrsmBatch& batch, Route route, const Use& use) {
  const DType computed = batch.computed;
  TrsmContext tools(context, computed);
  if (const Triangles& from = batch.triangles; from.batch.dtype != computed || from.conjugated)
    tools.read_triangle = Mover(context.isa(), from.batch.dtype, computed, from.conjugated);
  if (batch.rhs.dtype != computed) tools.read_rhs = Mover(context.isa(), batch.rhs.dtype, computed);
  if (batch.solution.dtype != computed)
    tools.write_solution = Mover(context.isa(), computed, batch.solution.dtype);

  double nanoseconds = nanoseconds_for(batch);
  TrsmProblem largest = batch.first;
  if (route == Route::tbsv_interleaved || route == Route::pivoted_tbsv_interleaved) {
    nanoseconds /= 2;
    largest.columns = 1;
    batch.entries.interleave(tools.kernels.interleave);
  } else if (const int64_t parts = batch.entries.parts_wanted(context, nanoseconds); parts > 1) {
    // Two strips fill whole cache lines, which threads then need not share.
    const int64_t grain = route == Route::tbsv ? largest.columns : 2 * tools.kernels.strip.columns;
    largest.columns =
        part_length(largest.columns, std::min(parts, most_panels(largest, computed, grain)), grain);
  }
  batch.entries.cut(ceil_divide(batch.first.columns, largest.columns));

  const auto by = [&](const auto& method) {
    return use(BatchCost{nanoseconds, method.scratch_bytes()},
               [&](const BatchItem& item, const Team& team) {
                 method.solve(batch.at(item, largest.columns), team.scratch);
               });
  };
  if (route == Route::tbsv) return by(Tbsv(tools, largest));
  if (route == Route::tbsm) return by(Tbsm(tools, largest));
  if (route == Route::tbsv_interleaved) return by(InterleavedTbsv(tools, largest));
  if (route == Route::trsm_blocked) return by(BlockedTrsm(tools, largest));
  return by(PivotedTbsm(tools, largest, route));
}

size_t scratch_bytes(const Context& context, const Triangles& triangles, const View& rhs,
                     const View& solution) {
  TrsmBatch batch(triangles, rhs, solution, solution.dtype);
  const Route route = choose_route(context, batch);
  if (route == Route::tbsv_scalar) return 0;
  return plan(context, batch, route, [&](const BatchCost& cost, const auto& /*routine*/) {
    return BatchDriver::bytes_needed(context, batch.entries, cost);
  });
}

}  // namespace

void trsm(Context& context, const Triangles& triangles, const View& rhs, const View& solution,
          DType computed, std::byte* lent) {
  TrsmBatch batch(triangles, rhs, solution, computed);
  const Route route = take(context, choose_route(context, batch));
  if (route == Route::tbsv_scalar) {
    const Triangle& lower = batch.first.lower;
    return kernels::unpacked_tbsv_kernels(context.isa(), computed)
        .solve_scalar({lower.by_diagonals(), lower.order, lower.bandwidth, lower.unit_diagonal,
                       batch.first.rhs, batch.first.solution});
  }
  plan(context, batch, route, [&](const BatchCost& cost, const auto& routine) {
    BatchDriver(context, batch.entries, cost, lent).run(routine);
  });
}

TrsmPair::TrsmPair(Context& context, const Triangles& first, const Triangles& second,
                   const View& rhs, const View& solution)
    : context_(context),
      first_(first),
      second_(second),
      rhs_(rhs),
      solution_(solution),
      scratch_(context.heap(), std::max(scratch_bytes(context, first, rhs, solution),
                                        scratch_bytes(context, second, solution, solution))) {}

// As a loop of one worker, so that each solve reports its half.
void TrsmPair::run() const {
  context_.parallel_for({2, 1}, [&](Range solves, int /*worker*/) {
    if (solves.begin == 0) trsm(context_, first_, rhs_, solution_, solution_.dtype, scratch_.of());
    if (solves.end == 2)
      trsm(context_, second_, solution_, solution_, solution_.dtype, scratch_.of());
  });
}

}  // namespace tensor::linalg
