#include "linalg/blas/trsm.h"

#include <algorithm>
#include <cstdlib>

#include "linalg/blas/pivoted_tbsm.h"
#include "linalg/blas/trsm_routes.h"
#include "linalg/blas/unpacked_tbsv.h"
#include "linalg/matrices.h"

namespace tensor::linalg {
namespace {

// The thresholds of choose_route. Costs are in cycles, as measured on AVX2. A scalar solve loses
// time in each row, for each part of a complex number, and saves the planning and packing.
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
bool pays_to_interleave(const TrsmProblem& problem, int64_t systems, int64_t lanes) {
  if (2 * systems < lanes) return false;
  if (problem.lower.order <= kLargestTinyOrder) return problem.columns <= kMostTinyColumns;
  return problem.columns == 1 && problem.lower.bandwidth <= kWidestInterleavedBand;
}

bool tbsv_pays(int64_t bandwidth, int64_t columns) {
  return columns == 1 ||
         (columns <= kMostTbsvColumns &&
          columns * (kTbsvRow + bandwidth / kTbsvDiagonalsPerCycle) < kTbsmRow + bandwidth);
}

// Tbsv reads its near diagonals in place whatever their strides, and transposes a few more sooner
// than dot products take them. A dense triangle would always have to be copied.
bool unpacked_pays(const Triangle& lower) {
  if (lower.pivoting.when != Pivoting::When::never) return true;
  const bool by_rows = std::abs(lower.elements.column_step) < std::abs(lower.elements.row_step);
  if (lower.has_margins) return lower.bandwidth > kernels::kNearDiagonals;
  return !lower.is_full() && lower.bandwidth > (by_rows ? 2 : 1) * kernels::kNearDiagonals;
}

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

}  // namespace

inline Route Trsm::choose_route() const {
  const Triangle& lower = first_.lower;
  const bool is_alone = batch_.items() == 1;
  const bool is_pivoted = lower.pivoting.when != Pivoting::When::never;
  if (is_alone && first_.columns == 1 && !is_pivoted && triangles_.batch.dtype == computed_ &&
      rhs_.dtype == computed_ && solution_.dtype == computed_ &&
      !(triangles_.conjugated && is_complex(computed_)) &&
      prefers(context_, Route::tbsv_scalar, scalar_pays(lower, computed_))) {
    return Route::tbsv_scalar;
  }
  if (!is_alone) {
    const int64_t lanes = kernels::packed_tbsm_kernels(context_.isa(), computed_).interleave;
    const Route route = is_pivoted ? Route::pivoted_tbsv_interleaved : Route::tbsv_interleaved;
    if (prefers(context_, route, pays_to_interleave(first_, batch_.longest(), lanes))) return route;
  }
  const bool is_thin = tbsv_pays(lower.bandwidth, first_.columns);
  if (UnpackedTbsv::serves(lower, triangles_.batch.element_size()) &&
      prefers(context_, Route::tbsv_unpacked, is_thin && unpacked_pays(lower))) {
    return Route::tbsv_unpacked;
  }
  if (is_pivoted) {
    return prefers(context_, Route::pivoted_tbsv, first_.columns == 1) ? Route::pivoted_tbsv
                                                                       : Route::pivoted_tbsm;
  }
  // Packing by diagonals is slow where only the columns lie in runs.
  const bool by_columns = std::abs(lower.elements.row_step) == triangles_.batch.element_size();
  if (lower.is_full() && solution_.dtype == computed_ &&
      prefers(context_, Route::trsm_blocked,
              lower.order > BlockedTrsm::kBlock && (by_columns || !is_thin))) {
    return Route::trsm_blocked;
  }
  return prefers(context_, Route::tbsv, is_thin) ? Route::tbsv : Route::tbsm;
}

Trsm::Trsm(Context& context, const Triangles& triangles, const View& rhs, const View& solution,
           DType computed)
    : context_(context),
      triangles_(triangles),
      rhs_(batch_axes(rhs, 2)),
      solution_(batch_axes(solution, 2)),
      computed_(computed),
      first_{triangles.first, first_matrix(rhs), first_matrix(solution), column_count(solution)},
      batch_(solution_.shape, triangles.batch, rhs_, solution_) {
  // An upper triangle is a lower one with its rows and columns counted from the other end.
  if (triangles.upper) {
    const int64_t last = first_.lower.order - 1;
    Tile& elements = first_.lower.elements;
    elements = {elements.at(last, last), -elements.row_step, -elements.column_step};
    for (Tile* tile : {&first_.rhs, &first_.solution})
      *tile = {tile->at(last, 0), -tile->row_step, tile->column_step};
  }
  // Vectors that share a triangle are the columns of one right-hand side.
  LoopPlan& loops = batch_.loops();
  for (size_t level = 0; level < loops.size() && first_.columns == 1; ++level) {
    if (loops[level].step(triangles.batch) != 0) continue;
    const auto shared = loops.take(level);
    first_.columns = shared.length;
    first_.rhs.column_step = shared.step(rhs_);
    first_.solution.column_step = shared.step(solution_);
  }
  route_ = take(context, choose_route());
}

// Shares out whole systems and, when those are too few, panels of their columns. Returns
// use(batch, cost, routine), which are what a driver needs. Out of line, for its large frame.
template <class Use>
[[gnu::noinline]] auto Trsm::with_method(const Use& use) const {
  const Isa isa = context_.isa();
  TrsmContext tools(context_, computed_);
  const bool conjugated = triangles_.conjugated && is_complex(triangles_.batch.dtype);
  const bool is_unpacked = route_ == Route::tbsv_unpacked;
  if (triangles_.batch.dtype != computed_ || conjugated)
    tools.read_triangle = Mover(isa, triangles_.batch.dtype, computed_, conjugated && !is_unpacked);
  if (rhs_.dtype != computed_) tools.read_rhs = Mover(isa, rhs_.dtype, computed_);
  if (solution_.dtype != computed_) tools.write_solution = Mover(isa, computed_, solution_.dtype);

  // A rough guess, for choosing the number of threads.
  double nanoseconds = static_cast<double>(batch_.items() * first_.lower.order) *
                       static_cast<double>(first_.columns * tools.size() + kCacheLine) *
                       (0.04 + 0.005 * static_cast<double>(first_.lower.bandwidth));
  Batch batch = batch_;
  TrsmProblem largest = first_;
  if (route_ == Route::tbsv_interleaved || route_ == Route::pivoted_tbsv_interleaved) {
    nanoseconds /= 2;
    largest.columns = 1;
    // The systems of an item take the place of columns.
    const auto systems = batch.loops()[batch.loops().longest()];
    largest.triangle_step = systems.step(triangles_.batch);
    largest.rhs.column_step = systems.step(rhs_);
    largest.solution.column_step = systems.step(solution_);
    batch.interleave(tools.kernels.interleave);
  } else if (const int64_t parts = batch.parts_wanted(context_, nanoseconds); parts > 1) {
    // Two strips fill whole cache lines, which threads then need not share.
    const int64_t grain = route_ == Route::tbsv ? first_.columns
                          : is_unpacked         ? 1
                                                : 2 * tools.kernels.strip.columns;
    largest.columns =
        part_length(first_.columns, std::min(parts, most_panels(first_, computed_, grain)), grain);
  }
  batch.cut(ceil_divide(first_.columns, largest.columns));

  const auto by = [&](const auto& method) {
    const auto routine = [&](const BatchItem& item, const Team& team, const auto& cursor) {
      const Range columns = part_of(first_.columns, largest.columns, item.part());
      TrsmProblem problem = largest;
      problem.lower.elements.start += cursor.offset(0);
      problem.rhs.start = first_.rhs.at(0, columns.begin) + cursor.offset(1);
      problem.solution.start = first_.solution.at(0, columns.begin) + cursor.offset(2);
      problem.columns = item.lanes() > 1 ? item.count() : columns.size();
      method.solve(problem, team.scratch);
    };
    return use(batch, BatchCost{nanoseconds, method.scratch_bytes()}, routine);
  };
  if (route_ == Route::tbsv) return by(Tbsv(tools, largest));
  if (is_unpacked) return by(UnpackedTbsv(tools, largest, conjugated));
  if (route_ == Route::tbsm) return by(Tbsm(tools, largest));
  if (route_ == Route::tbsv_interleaved) return by(InterleavedTbsv(tools, largest));
  if (route_ == Route::trsm_blocked) return by(BlockedTrsm(tools, largest));
  return by(PivotedTbsm(tools, largest, route_));
}

size_t Trsm::scratch_bytes() const {
  if (route_ == Route::tbsv_scalar) return 0;
  return with_method([&](const Batch& batch, const BatchCost& cost, const auto& /*routine*/) {
    return BatchDriver::bytes_needed(context_, batch, cost);
  });
}

void Trsm::run(std::byte* lent) const {
  if (route_ == Route::tbsv_scalar) {
    const auto& [lower, rhs, solution, columns, step] = first_;
    return kernels::unpacked_tbsv_kernels(context_.isa(), computed_)
        .solve_scalar({lower.by_diagonals(), lower.order, lower.bandwidth, lower.unit_diagonal, rhs,
                       solution});
  }
  with_method([&](const Batch& batch, const BatchCost& cost, const auto& routine) {
    BatchDriver(context_, batch, cost, lent)
        .run(std::array{&triangles_.batch, &rhs_, &solution_}, routine);
  });
}

}  // namespace tensor::linalg
