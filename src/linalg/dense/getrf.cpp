#include <algorithm>
#include <cstring>

#include "linalg/dense/blocked.h"

namespace tensor::linalg {
namespace {

using kernels::kPanelPadding;
using kernels::kPanelSteps;

int64_t panel_ld_bytes(int64_t rows, int64_t size) {
  return spread_over_sets((rows + kPanelPadding) * size);
}

}  // namespace

Getrf::Getrf(const Context& context, DType dtype, int64_t order)
    : kernels_(kernels::dense_kernels(context.isa(), dtype)),
      order_(order),
      size_(size_of(dtype)),
      trsm_(context, dtype),
      gemm_(context, dtype, {order, order, std::min(order, kBlockSteps)}) {}

size_t Getrf::scratch_bytes() const {
  size_t bytes = std::min(order_, kPanelSteps) * panel_ld_bytes(order_, size_);
  for (int64_t steps = kPanelSteps; steps < order_ && steps <= kBlockSteps; steps *= 2) {
    const Tbsm solver(trsm_, {{{}, steps, steps - 1, true}, {}, {}, order_});
    bytes = std::max({bytes, solver.scratch_bytes(), gemm_.scratch_bytes()});
  }
  return bytes;
}

void Getrf::run(const Team& team, const Tile& matrix, int64_t* pivots) const {
  for (int64_t done = kPanelSteps;; done += kPanelSteps) {
    factor_panel(matrix, {done - kPanelSteps, std::min(done, order_)}, pivots, team.scratch);
    if (done >= order_) return;
    team.context.checkpoint(done, order_);
    const Unreported unreported(team.context);
    const TrailingUpdate update(done, order_);
    const int64_t first = update.finished.begin;
    const int64_t rows = order_ - done;
    const int64_t columns = update.next.size();
    const int64_t depth = update.finished.size();

    const Triangle lower{matrix.corner(first, first), depth, depth - 1, true};
    const Tile upper = matrix.corner(first, done);
    const TrsmProblem rows_of_u{lower, upper, upper, order_};
    const Tbsm solver(trsm_, rows_of_u);
    share_update(
        team, {depth, columns, depth}, size_, columns, 1,
        [&](Range part, std::byte* scratch) { solver.solve(rows_of_u.part(part), scratch); });

    const GemmProblem rest{{matrix.corner(done, first), trsm_.copy},
                           {upper, trsm_.copy},
                           matrix.corner(done, done),
                           {rows, columns, depth},
                           Update::subtract};
    share_update(team, rest.shape, size_, rows, 1, [&](Range part, std::byte* scratch) {
      gemm_.run(rows > columns ? rest.part(part, {0, columns}) : rest.part({0, rows}, part),
                scratch);
    });
  }
}

// The panel is transposed, so that vectors can run down its columns.
void Getrf::factor_panel(const Tile& matrix, Range steps, int64_t* pivots,
                         std::byte* scratch) const {
  const Tile stored = matrix.corner(steps.begin, steps.begin);
  const int64_t rows = order_ - steps.begin;
  const Tile panel{scratch, size_, panel_ld_bytes(rows, size_)};
  for (int64_t column = 0; column < steps.size(); ++column) {
    std::memset(panel.at(rows, column), 0, kPanelPadding * size_);
  }
  trsm_.copy(stored, panel, rows, steps.size());
  kernels_.getf2(panel, rows, steps.size(), pivots + steps.begin);
  for (int64_t step = steps.begin; step < steps.end && order_ > kPanelSteps; ++step) {
    const int64_t chosen = pivots[step] += steps.begin;
    if (chosen != step) swap_bytes(matrix.at(step, 0), matrix.at(chosen, 0), order_ * size_);
  }
  trsm_.copy(panel, stored, rows, steps.size());
}

}  // namespace tensor::linalg
