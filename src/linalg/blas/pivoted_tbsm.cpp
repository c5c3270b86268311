#include "linalg/blas/pivoted_tbsm.h"

#include <algorithm>
#include <cstring>

namespace tensor::linalg {
namespace {

// A strip's rows are whole cache lines, and those in reach stay in the first-level cache.
constexpr int64_t kStripBytes = 256;
// As does a chunk, unless it would then be too short to pay for the rows that it shares.
constexpr int64_t kChunkBytes = 16 << 10;
constexpr int64_t kFewestSteps = 64;

int64_t strip_width(const TrsmContext& tools, int64_t columns) {
  if (columns == 1) return 1;
  return round_up(std::min(columns, kStripBytes / tools.size()), tools.kernels.strip.lanes);
}

}  // namespace

PivotedTbsm::PivotedTbsm(const TrsmContext& tools, const TrsmProblem& largest)
    : PivotedTbsm(tools, largest.lower, strip_width(tools, largest.columns), false) {}

PivotedTbsm::PivotedTbsm(const TrsmContext& tools, const Triangle& lower)
    : PivotedTbsm(tools, lower, tools.kernels.interleave, true) {}

PivotedTbsm::PivotedTbsm(const TrsmContext& tools, const Triangle& lower, int64_t width,
                         bool interleaved)
    : tools_(tools),
      reread_(tools.isa, tools.computed, tools.computed),
      size_(tools.size()),
      bandwidth_(lower.bandwidth),
      width_(width),
      lanes_(interleaved ? width : std::min(width, tools.kernels.strip.lanes)),
      run_(interleaved ? width : 1),
      steps_(std::min(
          std::max(kChunkBytes / (((bandwidth_ + 1) * run_ + width) * size_), kFewestSteps),
          lower.order)),
      ld_(steps_ | 1),
      coefficient_bytes_(
          round_up(checked_multiply(bandwidth_ + 1, ld_ * run_ * size_), kCacheLine)) {
  const kernels::PivotedTbsmKernels& all = kernels::pivoted_tbsm_kernels(tools.isa, tools.computed);
  const kernels::PivotedKernel& ways = interleaved  ? all.interleaved
                                       : width == 1 ? all.column
                                                    : all.strip;
  kernel_ = lower.pivoting.when == Pivoting::When::first ? ways.swap_first : ways.swap_last;
}

void PivotedTbsm::solve(const TrsmProblem& system, std::byte* scratch) const {
  sweep(system, 0, scratch);
}

void PivotedTbsm::solve(const TrsmProblem& first, const Loop& systems, std::byte* scratch) const {
  if (systems.length < run_) std::memset(scratch, 0, coefficient_bytes_);
  sweep({first.lower,
         {first.rhs.start, first.rhs.row_step, systems.steps[1]},
         {first.solution.start, first.solution.row_step, systems.steps[2]},
         systems.length},
        systems.steps[0], scratch);
}

// A factor's padding can be read, so a step's coefficients are copied whole.
kernels::PivotedSteps PivotedTbsm::pack(const TrsmProblem& system, int64_t triangle_step,
                                        int64_t first, std::byte* scratch) const {
  const Triangle& lower = system.lower;
  const bool ahead = lower.pivoting.when == Pivoting::When::first;
  const int64_t count = std::min(steps_, lower.order - first);
  Tile from = lower.by_diagonals().corner(0, first);
  if (ahead) from.row_step = lower.elements.row_step;
  const Tile to{scratch, ld_ * run_ * size_, run_ * size_};
  for (int64_t offset = 0; offset <= bandwidth_; ++offset) {
    std::byte* source = offset == 0 ? from.start + lower.pivoting.offset : from.at(offset, 0);
    if (run_ == 1) {
      tools_.read_triangle.row({source, 0, from.column_step}, to.corner(offset, 0), count);
    } else {
      tools_.read_triangle({source, from.column_step, triangle_step},
                           {to.at(offset, 0), to.column_step, size_}, count, system.columns);
    }
  }
  return {scratch, ld_, count, bandwidth_, ahead ? lower.order - 1 - first : first};
}

void PivotedTbsm::sweep(const TrsmProblem& system, int64_t triangle_step,
                        std::byte* scratch) const {
  const int64_t order = system.lower.order;
  const bool ahead = system.lower.pivoting.when == Pivoting::When::first;
  for (int64_t first = 0, seen = 0; first < order; first += steps_) {
    const kernels::PivotedSteps steps = pack(system, triangle_step, first, scratch);
    const Range rows = ahead ? Range{first, std::min(first + steps.count + bandwidth_, order)}
                             : Range{std::max<int64_t>(first - bandwidth_, 0), first + steps.count};
    for (int64_t column = 0; column < system.columns; column += width_) {
      if (first + column > 0) tools_.context.checkpoint(first, order);
      const int64_t columns = std::min(width_, system.columns - column);
      const Tile x = blank_strip(scratch + coefficient_bytes_, rows.size(), columns, lanes_, size_);
      const Tile solution = system.solution.corner(rows.begin, column);
      if (seen > rows.begin) reread_(solution, x, seen - rows.begin, columns);
      if (rows.end > seen) {
        tools_.read_rhs(system.rhs.corner(seen, column), x.corner(seen - rows.begin, 0),
                        rows.end - seen, columns);
      }
      kernel_(steps, x.at(first - rows.begin, 0), x.row_step / size_);
      tools_.write_solution(x, solution, rows.size(), columns);
    }
    seen = rows.end;
  }
}

}  // namespace tensor::linalg
