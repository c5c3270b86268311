#include "linalg/blas/swap_sweep.h"

#include <algorithm>
#include <cstring>

namespace tensor::linalg {
namespace {

// A strip's rows are whole cache lines, and those in reach stay in the first-level cache.
constexpr int64_t kStripBytes = 256;
// As does a chunk, unless it would then be too short to pay for the rows that it shares.
constexpr int64_t kChunkBytes = 16 << 10;
constexpr int64_t kFewestSteps = 64;

int64_t strip_width(const Toolkit& tools, int64_t columns) {
  if (columns == 1) return 1;
  return round_up(std::min(columns, kStripBytes / tools.size()), tools.kernels.strip.lanes);
}

}  // namespace

SwapSweep::SwapSweep(const Toolkit& tools, const System& largest)
    : SwapSweep(tools, largest.lower, strip_width(tools, largest.columns), false) {}

SwapSweep::SwapSweep(const Toolkit& tools, const Triangle& lower)
    : SwapSweep(tools, lower, tools.kernels.group_size, true) {}

SwapSweep::SwapSweep(const Toolkit& tools, const Triangle& lower, int64_t width, bool grouped)
    : tools_(tools),
      reread_(tools.isa, tools.computed, tools.computed),
      size_(tools.size()),
      reach_(lower.reach),
      width_(width),
      lanes_(grouped ? width : std::min(width, tools.kernels.strip.lanes)),
      run_(grouped ? width : 1),
      steps_(std::min(std::max(kChunkBytes / (((reach_ + 1) * run_ + width) * size_), kFewestSteps),
                      lower.order)),
      pitch_(steps_ | 1),
      coefficient_bytes_(
          round_up(checked_multiply(reach_ + 1, pitch_ * run_ * size_), kCacheLine)) {
  const kernels::SwapKernels& all = kernels::swap_kernels(tools.isa, tools.computed);
  const kernels::SwapKernel& ways = grouped ? all.group : width == 1 ? all.column : all.strip;
  kernel_ = lower.swaps.when == Swaps::When::first ? ways.swap_first : ways.swap_last;
}

void SwapSweep::solve(const System& system, std::byte* scratch) const { sweep(system, 0, scratch); }

void SwapSweep::solve(const System& first, const Loop& systems, std::byte* scratch) const {
  if (systems.length < run_) std::memset(scratch, 0, coefficient_bytes_);
  sweep({first.lower,
         {first.rhs.start, first.rhs.row_step, systems.steps[1]},
         {first.solution.start, first.solution.row_step, systems.steps[2]},
         systems.length},
        systems.steps[0], scratch);
}

// A factor's padding can be read, so a step's coefficients are copied whole.
kernels::SwapSteps SwapSweep::pack(const System& system, int64_t triangle_step, int64_t first,
                                   std::byte* scratch) const {
  const Triangle& lower = system.lower;
  const bool ahead = lower.swaps.when == Swaps::When::first;
  const int64_t count = std::min(steps_, lower.order - first);
  Tile from = lower.by_diagonals().corner(0, first);
  if (ahead) from.row_step = lower.elements.row_step;
  const Tile to{scratch, pitch_ * run_ * size_, run_ * size_};
  for (int64_t lag = 0; lag <= reach_; ++lag) {
    std::byte* source = lag == 0 ? from.start + lower.swaps.offset : from.at(lag, 0);
    if (run_ == 1) {
      tools_.read_triangle.row({source, 0, from.column_step}, to.corner(lag, 0), count);
    } else {
      tools_.read_triangle({source, from.column_step, triangle_step},
                           {to.at(lag, 0), to.column_step, size_}, count, system.columns);
    }
  }
  return {scratch, pitch_, count, reach_, ahead ? lower.order - 1 - first : first};
}

void SwapSweep::sweep(const System& system, int64_t triangle_step, std::byte* scratch) const {
  const int64_t order = system.lower.order;
  const bool ahead = system.lower.swaps.when == Swaps::When::first;
  for (int64_t first = 0, seen = 0; first < order; first += steps_) {
    const kernels::SwapSteps steps = pack(system, triangle_step, first, scratch);
    const Range rows = ahead ? Range{first, std::min(first + steps.count + reach_, order)}
                             : Range{std::max<int64_t>(first - reach_, 0), first + steps.count};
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
