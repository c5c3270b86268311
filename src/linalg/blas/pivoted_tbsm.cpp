#include "linalg/blas/pivoted_tbsm.h"

#include <algorithm>
#include <cstring>

#include "base/machine.h"

namespace tensor::linalg {
namespace {

// A strip's rows are whole cache lines, and those in the band stay in the first-level cache.
constexpr int64_t kStripBytes = 256;
// As does a chunk, unless it would then be too short to pay for the rows that it shares.
constexpr int64_t kChunkBytes = kL1Bytes / 2;
constexpr int64_t kFewestSteps = 64;

}  // namespace

PivotedTbsm::PivotedTbsm(const TrsmContext& tools, const TrsmProblem& largest, Route route)
    : tools_(tools), size_(tools.size()), bandwidth_(largest.lower.bandwidth) {
  const auto& all = kernels::pivoted_tbsm_kernels(tools.context.isa(), tools.computed);
  auto ways = all.column;
  if (route == Route::pivoted_tbsm) {
    ways = all.strip;
    lanes_ = tools.kernels.strip.lanes;
    width_ = round_up(std::min(largest.columns, kStripBytes / size_), lanes_);
  } else if (route == Route::pivoted_tbsv_interleaved) {
    ways = all.interleaved;
    width_ = lanes_ = run_ = tools.kernels.interleave;
  }
  kernel_ = largest.lower.pivoting.when == Pivoting::When::first ? ways.swap_first : ways.swap_last;
  const int64_t fitting = kChunkBytes / (((bandwidth_ + 1) * run_ + width_) * size_);
  steps_ = std::min(std::max(fitting, kFewestSteps), largest.lower.order);
  ld_ = steps_ | 1;
  coefficient_bytes_ = round_up(checked_multiply(bandwidth_ + 1, ld_ * run_ * size_), kCacheLine);
}

// A factor's padding can be read, so a step's coefficients are copied whole.
kernels::PivotedSteps PivotedTbsm::pack(const TrsmProblem& system, int64_t first,
                                        std::byte* scratch) const {
  const Triangle& lower = system.lower;
  const bool ahead = lower.pivoting.when == Pivoting::When::first;
  const int64_t count = std::min(steps_, lower.order - first);
  Tile from = lower.by_diagonals().corner(0, first);
  if (ahead) from.row_step = lower.elements.row_step;
  const Tile to{scratch, ld_ * run_ * size_, run_ * size_};
  if (run_ == 1) {
    tools_.read_triangle.row({from.start + lower.pivoting.offset, 0, from.column_step}, to, count);
    tools_.read_triangle(from.corner(1, 0), to.corner(1, 0), bandwidth_, count);
  }
  for (int64_t offset = 0; offset <= bandwidth_ && run_ > 1; ++offset) {
    std::byte* source = offset == 0 ? from.start + lower.pivoting.offset : from.at(offset, 0);
    tools_.read_triangle({source, from.column_step, system.triangle_step},
                         {to.at(offset, 0), to.column_step, size_}, count, system.columns);
  }
  return {scratch, ld_, count, bandwidth_, ahead ? lower.order - 1 - first : first};
}

void PivotedTbsm::solve(const TrsmProblem& system, std::byte* scratch) const {
  if (system.columns < run_) std::memset(scratch, 0, coefficient_bytes_);
  const int64_t order = system.lower.order;
  const bool ahead = system.lower.pivoting.when == Pivoting::When::first;
  for (int64_t first = 0, seen = 0; first < order; first += steps_) {
    const kernels::PivotedSteps steps = pack(system, first, scratch);
    const Range rows = ahead ? Range{first, std::min(first + steps.count + bandwidth_, order)}
                             : Range{std::max<int64_t>(first - bandwidth_, 0), first + steps.count};
    for (int64_t column = 0; column < system.columns; column += width_) {
      if (first + column > 0) tools_.context.checkpoint(first, order);
      const int64_t columns = std::min(width_, system.columns - column);
      const Tile x = blank_strip(scratch + coefficient_bytes_, rows.size(), columns, lanes_, size_);
      const Tile solution = system.solution.corner(rows.begin, column);
      if (seen > rows.begin) tools_.copy(solution, x, seen - rows.begin, columns);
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
