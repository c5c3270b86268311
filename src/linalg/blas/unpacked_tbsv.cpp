#include "linalg/blas/unpacked_tbsv.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/machine.h"
#include "kernels/map.h"

namespace tensor::linalg {
namespace {

using kernels::kUnpackedMargin;

// A chunk of the triangle stays in the second-level cache for all the right-hand sides. It has a
// multiple of kUnpackedMargin steps, so that every chunk is aligned alike.
constexpr int64_t kChunkBytes = kL2Bytes / 4;

// Row swaps leave no choice.
bool goes_by_columns(const Triangle& lower, int64_t element_size) {
  if (lower.pivoting.when != Pivoting::When::never)
    return lower.pivoting.when == Pivoting::When::first;
  return std::abs(lower.elements.row_step) == element_size;
}

// Element [step, offset] is the step's coefficient for the row `offset` away.
Tile by_steps(const Tile& elements, bool by_columns) {
  return {elements.start, elements.row_step + elements.column_step,
          by_columns ? elements.row_step : -elements.column_step};
}

}  // namespace

bool UnpackedTbsv::serves(const Triangle& lower, int64_t element_size) {
  const Tile steps = by_steps(lower.elements, goes_by_columns(lower, element_size));
  return std::abs(steps.column_step) == element_size;
}

UnpackedTbsv::UnpackedTbsv(const TrsmContext& tools, const TrsmProblem& largest, bool conjugated)
    : tools_(tools),
      kernels_(kernels::unpacked_tbsv_kernels(tools.context.isa(), tools.computed)),
      by_columns_(goes_by_columns(largest.lower, tools.read_triangle.source_size())),
      columns_(largest.columns) {
  const Triangle& lower = largest.lower;
  const int64_t size = tools.size();
  if (conjugated)
    conjugate_ = kernels::unary_kernels(tools.context.isa(), TSR_CONJ, tools.computed)[0];
  step_ = (by_columns_ ? lower.elements.row_step : lower.elements.column_step) > 0 ? size : -size;
  const int64_t fitting = ceil_divide(kChunkBytes, (lower.bandwidth + 1) * size);
  steps_ = round_up(std::min(fitting, lower.order), kUnpackedMargin);
  window_bytes_ = round_up((steps_ + lower.bandwidth + 3 * kUnpackedMargin) * size, kCacheLine);
  if (!lower.has_margins || !tools.read_triangle.only_copies())
    copy_bytes_ = checked_multiply(steps_ * size, lower.bandwidth + 2) + 2 * kUnpackedMargin * size;
}

Range UnpackedTbsv::rows_reached(const Triangle& lower, Range steps) const {
  if (by_columns_) return {steps.begin, std::min(steps.end + lower.bandwidth, lower.order)};
  return {std::max<int64_t>(steps.begin - lower.bandwidth, 0), steps.end};
}

// A later swap may still move a row that is in the band.
Range UnpackedTbsv::rows_finished(const Triangle& lower, Range steps) const {
  return lower.pivoting.when == Pivoting::When::last ? rows_reached(lower, steps) : steps;
}

// The rows that a chunk reaches, counted from its first step. They are aligned as the first column
// is, which in a blocked factor is as every column is.
Tile UnpackedTbsv::window(const Triangle& lower, int64_t index, std::byte* scratch) const {
  const int64_t size = tools_.size();
  const int64_t before = by_columns_ ? 0 : lower.bandwidth;
  const int64_t below = step_ > 0 ? before : steps_ + lower.bandwidth - before;
  std::byte* lowest = scratch + index * window_bytes_ + (kUnpackedMargin + below) * size;
  const uintptr_t skew =
      reinterpret_cast<uintptr_t>(lower.elements.start) - reinterpret_cast<uintptr_t>(lowest);
  return {lowest + (static_cast<int64_t>(skew % kCacheLine) & -size), step_, size};
}

// Where an operand's columns adjoin, the neighbours of its inner ones are its own elements.
bool UnpackedTbsv::reads_in_place(const Triangle& lower, Range steps) const {
  if (!tools_.read_triangle.only_copies()) return false;
  const int64_t apart = std::abs(by_steps(lower.elements, by_columns_).row_step);
  const Range rows = rows_reached(lower, steps);
  return lower.has_margins ||
         (apart == (lower.bandwidth + 1) * tools_.size() && rows.begin >= kUnpackedMargin &&
          rows.end + kUnpackedMargin <= lower.order);
}

kernels::UnpackedSteps UnpackedTbsv::fetch(const Triangle& lower, Range steps,
                                           std::byte* copy) const {
  const bool swaps = lower.pivoting.when != Pivoting::When::never;
  kernels::UnpackedSteps fetched{lower.elements.corner(steps.begin, steps.begin),
                                 steps.size(),
                                 lower.bandwidth,
                                 by_columns_ ? lower.order - 1 - steps.begin : steps.begin,
                                 lower.unit_diagonal,
                                 swaps ? lower.pivoting.offset : 0};
  if (reads_in_place(lower, steps)) return fetched;

  // In the copy, a step's swap comes just before its diagonal element.
  const int64_t size = tools_.size();
  const int64_t ld = (lower.bandwidth + 2) * size;
  const Tile from = by_steps(fetched.elements, by_columns_);
  const bool rises = from.column_step > 0;
  const Tile to{copy + (kUnpackedMargin + (rises ? 1 : lower.bandwidth)) * size, ld,
                rises ? size : -size};
  const auto move = [&](int64_t step, int64_t count, int64_t terms) {
    const int64_t lowest = rises ? 0 : terms;
    tools_.read_triangle({from.at(step, lowest), from.row_step, std::abs(from.column_step)},
                         {to.at(step, lowest), ld, size}, count, terms + 1);
  };
  // The steps at one end of the matrix have fewer terms.
  const int64_t clipped = std::clamp<int64_t>(
      lower.bandwidth - (by_columns_ ? lower.order - steps.end : steps.begin), 0, steps.size());
  if (clipped < steps.size())
    move(by_columns_ ? 0 : clipped, steps.size() - clipped, lower.bandwidth);
  for (int64_t i = 0; i < clipped; ++i) {
    const int64_t step = by_columns_ ? steps.size() - 1 - i : i;
    move(step, 1, fetched.room + (by_columns_ ? -step : step));
  }
  if (swaps) {
    tools_.read_triangle({from.start + lower.pivoting.offset, 0, from.row_step},
                         {to.at(0, -1), 0, ld}, 1, steps.size());
    fetched.pivots_offset = -to.column_step;
  }
  fetched.elements =
      by_columns_ ? Tile{to.start, step_, ld - step_} : Tile{to.start, ld - step_, step_};
  return fetched;
}

void UnpackedTbsv::conjugate(const Tile& x, Range rows) const {
  if (conjugate_ == nullptr) return;
  std::byte* lowest = x.at(step_ > 0 ? rows.begin : rows.end - 1, 0);
  conjugate_(&lowest, lowest, rows.size());
}

void UnpackedTbsv::solve(const TrsmProblem& system, std::byte* scratch) const {
  const Triangle& lower = system.lower;
  // Kernels compute with what they ignore, and stale values could be denormal, and so slow.
  std::memset(scratch, 0, scratch_bytes());
  std::byte* copy = scratch + (columns_ + 1) * window_bytes_;
  for (int64_t first = 0, seen = 0; first < lower.order; first += steps_) {
    if (first > 0) tools_.context.checkpoint(first, lower.order);
    const Range steps{first, std::min(first + steps_, lower.order)};
    const kernels::UnpackedSteps fetched = fetch(lower, steps, copy);
    const Range rows = rows_reached(lower, steps);
    const Range finished = rows_finished(lower, steps);
    for (int64_t column = 0; column < system.columns; ++column) {
      const Tile x = window(lower, column, scratch);
      if (seen > rows.begin) {
        const int64_t lowest = (step_ > 0 ? rows.begin : seen - 1) - first;
        std::memmove(x.at(lowest, 0), x.at(lowest + steps_, 0),
                     (seen - rows.begin) * tools_.size());
      }
      if (rows.end > seen) {
        tools_.read_rhs.row(system.rhs.corner(seen, column).transposed(),
                            x.corner(seen - first, 0).transposed(), rows.end - seen);
      }
      const Range held{rows.begin - first, rows.end - first};
      conjugate(x, held);
      Tile solved = x;
      if (by_columns_) {
        solved = window(lower, columns_, scratch);
        kernels_.axpy(fetched, x.start, solved.start);
        conjugate(solved, {0, steps.size()});
      } else {
        kernels_.dot(fetched, x.start);
      }
      conjugate(x, held);
      tools_.write_solution.row(solved.corner(finished.begin - first, 0).transposed(),
                                system.solution.corner(finished.begin, column).transposed(),
                                finished.size());
    }
    seen = rows.end;
  }
}

}  // namespace tensor::linalg
