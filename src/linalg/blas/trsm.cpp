#include "linalg/blas/trsm.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/arithmetic.h"
#include "iter/loop_nest.h"
#include "kernels/linalg/unpacked_tbsv.h"
#include "linalg/blas/pivoted_tbsm.h"
#include "linalg/blas/trsm_routes.h"
#include "linalg/matrices.h"
#include "linalg/parts.h"
#include "runtime/scratch.h"

namespace tensor::linalg {
namespace {

// Past this many diagonals, packing them across systems costs more than it saves.
constexpr int64_t kWidestInterleavedBand = 8;
// Up to this order, a system's own set-up would cost more than solving it.
constexpr int64_t kLargestTinyOrder = 32;

// The first system of a batch, and the loops over the rest.
struct Batch {
  TrsmProblem first;
  LoopNest loops;

  TrsmProblem system_at(const Steps& offsets) const {
    TrsmProblem system = first;
    system.lower.elements.start += offsets[0];
    system.rhs.start += offsets[1];
    system.solution.start += offsets[2];
    return system;
  }

  // A rough guess, for choosing the number of threads.
  double nanoseconds(int64_t element_size) const {
    const double values =
        static_cast<double>(loops.iterations()) * static_cast<double>(first.lower.order);
    const auto bytes = static_cast<double>(first.columns * element_size + kCacheLine);
    return values * bytes * (0.04 + 0.005 * static_cast<double>(first.lower.bandwidth));
  }
};

// An upper triangle is a lower one with its rows and columns counted from the other end.
void reverse(TrsmProblem& system) {
  const int64_t last = system.lower.order - 1;
  Tile& elements = system.lower.elements;
  elements = {elements.at(last, last), -elements.row_step, -elements.column_step};
  for (Tile* tile : {&system.rhs, &system.solution}) {
    *tile = {tile->corner(last, 0).start, -tile->row_step, tile->column_step};
  }
}

Batch plan_batch(const Triangles& triangles, const View& rhs, const View& solution) {
  const View rhs_batch = batch_axes(rhs, 2);
  const View solution_batch = batch_axes(solution, 2);
  const std::array<const View*, 3> operands{&triangles.batch, &rhs_batch, &solution_batch};
  Batch batch{{triangles.first, first_matrix(rhs), first_matrix(solution), solution.shape.back()},
              LoopNest(solution_batch.shape, operands)};
  batch.loops.merge();
  if (triangles.upper) reverse(batch.first);

  // Vectors that share a triangle are the columns of one right-hand side.
  const std::span<const Loop> loops = batch.loops.loops();
  for (size_t level = 0; level < loops.size() && batch.first.columns == 1; ++level) {
    if (loops[level].steps[0] != 0) continue;
    const Loop shared = batch.loops.take(level);
    batch.first.columns = shared.length;
    batch.first.rhs.column_step = shared.steps[1];
    batch.first.solution.column_step = shared.steps[2];
  }
  return batch;
}

// Where a solve finds its working memory.
struct Memory {
  enum class Source : uint8_t { heap, given, none };

  // Calls run(scratch, bytes between the workers' shares), unless only the size is wanted.
  template <class Run>
  void lend(Heap& heap, size_t bytes_each, int workers, const Run& run) {
    const size_t share = round_up(bytes_each, kCacheLine);
    bytes = checked_multiply(static_cast<int64_t>(share), workers);
    if (source == Source::none) return;
    const Scratch own(heap, source == Source::heap ? bytes : 0);
    run(source == Source::heap ? own.of() : given, share);
  }

  Source source;
  std::byte* given = nullptr;
  size_t bytes = 0;
};

// Threads that work along the same rows prefetch each other's cache lines. That costs more than
// they gain, unless each has a long part of the row, or much arithmetic for each element.
int64_t most_panels(const TrsmContext& tools, const TrsmProblem& system, int64_t grain) {
  constexpr int64_t kShortestPartBytes = 8 << 10;
  constexpr int64_t kFewestTerms = 24;
  const int64_t terms = system.lower.bandwidth * (is_complex(tools.computed) ? 2 : 1);
  const bool apart = std::abs(system.solution.column_step) > std::abs(system.solution.row_step);
  if (apart || terms >= kFewestTerms) return ceil_divide(system.columns, grain);
  return std::max<int64_t>(system.columns * tools.size() / kShortestPartBytes, 1);
}

// Shares out whole systems and, when those are too few, panels of their columns.
template <class Sweep>
void solve_in_panels(Context& context, const TrsmContext& tools, const Batch& batch, int64_t grain,
                     Memory& memory) {
  const int64_t systems = batch.loops.iterations();
  const int64_t most = most_panels(tools, batch.first, grain);
  const int workers = context.split(systems * most, batch.nanoseconds(tools.size())).workers;
  TrsmProblem largest = batch.first;
  int64_t panels = 1;
  if (workers > 1) {
    largest.columns =
        part_length(batch.first.columns, std::min(parts_wanted(systems, workers), most), grain);
    panels = ceil_divide(batch.first.columns, largest.columns);
  }
  const Sweep sweep(tools, largest);
  memory.lend(
      context.heap(), sweep.scratch_bytes(), workers, [&](std::byte* scratch, size_t share) {
        share_parts(context, workers, batch.loops, panels,
                    [&](const Steps& offsets, int64_t panel, int worker) {
                      const TrsmProblem whole = batch.system_at(offsets);
                      const int64_t first = panel * largest.columns;
                      sweep.solve(
                          {whole.lower, whole.rhs.corner(0, first), whole.solution.corner(0, first),
                           std::min(largest.columns, whole.columns - first)},
                          scratch + worker * share);
                    });
      });
}

template <class Sweep>
void solve_interleaved(Context& context, const TrsmContext& tools, Batch batch, Memory& memory) {
  const double nanoseconds = batch.nanoseconds(tools.size()) / 2;
  const Loop systems = take_longest(batch.loops);
  const TrsmProblem& first = batch.first;
  batch.loops.add_outermost(
      {first.columns, {0, first.rhs.column_step, first.solution.column_step}});

  const int64_t size = tools.kernels.interleave;
  const int64_t groups = ceil_divide(systems.length, size);
  const Split split = context.split(batch.loops.iterations() * groups, nanoseconds);
  const Sweep sweep(tools, first.lower);
  memory.lend(context.heap(), sweep.scratch_bytes(), split.workers,
              [&](std::byte* scratch, size_t share) {
                share_groups(context, split.workers, batch.loops, systems, size,
                             [&](const Steps& offsets, int64_t count, int worker) {
                               sweep.solve(batch.system_at(offsets), {count, systems.steps},
                                           scratch + worker * share);
                             });
              });
}

bool suits_interleaving(const TrsmContext& tools, const Batch& batch) {
  if (batch.loops.loops().empty() || 2 * longest_length(batch.loops) < tools.kernels.interleave) {
    return false;
  }
  const Triangle& lower = batch.first.lower;
  if (lower.order <= kLargestTinyOrder) return batch.first.columns <= 2;
  return batch.first.columns == 1 && lower.bandwidth <= kWidestInterleavedBand;
}

// Compares the cycles that a row takes in each way, as measured on AVX2.
bool suits_columns(const TrsmProblem& system) {
  constexpr int64_t kMostColumns = 4;
  const int64_t bandwidth = system.lower.bandwidth;
  return system.columns == 1 ||
         (system.columns <= kMostColumns && system.columns * (10 + bandwidth / 4) < 16 + bandwidth);
}

bool suits_blocks(const TrsmContext& tools, const TrsmProblem& system) {
  const Triangle& lower = system.lower;
  // Packing by diagonals is slow where only the columns lie in runs.
  const bool by_columns = std::abs(lower.elements.row_step) == tools.read_triangle.source_size();
  return lower.is_full() && lower.order > BlockedTrsm::kBlock &&
         tools.write_solution.only_copies() && (by_columns || !suits_columns(system));
}

// Whether this is one vector for which planning and packing would cost more than they save, by the
// cycles that they were measured to take on AVX2.
bool is_short(const Triangles& triangles, const View& rhs, const View& solution, DType computed) {
  const Triangle& first = triangles.first;
  constexpr int64_t kLongest = 512;
  if (first.order > kLongest || solution.size() != first.order) return false;
  const int64_t lost_each_row = (is_complex(computed) ? 2 : 1) * (2 + first.bandwidth);
  return first.order * lost_each_row <= 4200 + 80 * first.bandwidth &&
         first.pivoting.when == Pivoting::When::never && triangles.batch.dtype == computed &&
         rhs.dtype == computed && solution.dtype == computed &&
         !(triangles.conjugated && is_complex(computed));
}

void solve_scalar(Isa isa, const Triangles& triangles, const View& rhs, const View& solution) {
  TrsmProblem system{triangles.first, first_matrix(rhs), first_matrix(solution), 1};
  if (triangles.upper) reverse(system);
  const Triangle& lower = system.lower;
  kernels::unpacked_tbsv_kernels(isa, solution.dtype)
      .solve_scalar({lower.by_diagonals(), lower.order, lower.bandwidth, lower.unit_diagonal,
                     system.rhs, system.solution});
}

// The way is chosen from shapes and strides alone, so the number of threads cannot change the bits.
size_t solve(Context& context, const Triangles& triangles, const View& rhs, const View& solution,
             DType computed, Memory memory) {
  const Isa isa = context.isa();
  if (is_short(triangles, rhs, solution, computed)) {
    if (memory.source != Memory::Source::none) solve_scalar(isa, triangles, rhs, solution);
    return 0;
  }
  const TrsmContext tools{context,
                          isa,
                          computed,
                          kernels::packed_tbsm_kernels(isa, computed),
                          Mover(isa, triangles.batch.dtype, computed, triangles.conjugated),
                          Mover(isa, rhs.dtype, computed),
                          Mover(isa, computed, solution.dtype)};
  const Batch batch = plan_batch(triangles, rhs, solution);
  // Two strips fill whole cache lines, which threads then need not share.
  const int64_t grain = 2 * tools.kernels.strip.columns;
  const bool swaps = triangles.first.pivoting.when != Pivoting::When::never;
  if (suits_interleaving(tools, batch)) {
    (swaps ? solve_interleaved<PivotedTbsm> : solve_interleaved<InterleavedTbsv>)(context, tools,
                                                                                  batch, memory);
  } else if (swaps) {
    solve_in_panels<PivotedTbsm>(context, tools, batch, grain, memory);
  } else if (suits_blocks(tools, batch.first)) {
    solve_in_panels<BlockedTrsm>(context, tools, batch, grain, memory);
  } else if (suits_columns(batch.first)) {
    solve_in_panels<Tbsv>(context, tools, batch, batch.first.columns, memory);
  } else {
    solve_in_panels<Tbsm>(context, tools, batch, grain, memory);
  }
  return memory.bytes;
}

}  // namespace

void trsm(Context& context, const Triangles& triangles, const View& rhs, const View& solution,
          DType computed) {
  solve(context, triangles, rhs, solution, computed, {Memory::Source::heap});
}

size_t trsm_scratch_bytes(Context& context, const Triangles& triangles, const View& rhs,
                          const View& solution, DType computed) {
  return solve(context, triangles, rhs, solution, computed, {Memory::Source::none});
}

void trsm(Context& context, const Triangles& triangles, const View& rhs, const View& solution,
          DType computed, std::byte* scratch) {
  solve(context, triangles, rhs, solution, computed, {Memory::Source::given, scratch});
}

void trsm_twice(Context& context, const Triangles& first, const Triangles& second, const View& rhs,
                const View& solution) {
  const DType dtype = solution.dtype;
  const Scratch scratch(context.heap(),
                        std::max(trsm_scratch_bytes(context, first, rhs, solution, dtype),
                                 trsm_scratch_bytes(context, second, solution, solution, dtype)));
  in_stage(context, 0, 0.5, [&] { trsm(context, first, rhs, solution, dtype, scratch.of()); });
  const Stage stage(context, 0.5, 1);
  trsm(context, second, solution, solution, dtype, scratch.of());
}

}  // namespace tensor::linalg
