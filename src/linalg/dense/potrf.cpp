#include <algorithm>

#include "linalg/dense/blocked.h"

namespace tensor::linalg {

using kernels::kPanelSteps;

Potrf::Potrf(const Context& context, DType dtype, int64_t order)
    : kernels_(kernels::dense_kernels(context.isa(), dtype)),
      order_(order),
      copy_(context.isa(), dtype, dtype),
      conjugate_(context.isa(), dtype, dtype, true),
      gemm_(context, dtype, {order, order, std::min(order, kBlockSteps)}) {}

void Potrf::run(const Team& team, const Tile& matrix, int64_t* /*pivots*/) const {
  // The parts of a triangle differ in cost, so each worker takes several.
  constexpr int64_t kTrianglePartsEach = 4;
  for (int64_t done = 0;;) {
    const int64_t steps = std::min(kPanelSteps, order_ - done);
    if (!kernels_.potf2(matrix.corner(done, done), steps, order_ - done)) return;
    done += steps;
    if (done == order_) return;
    team.context.checkpoint(done, order_);
    const Unreported unreported(team.context);
    const TrailingUpdate update(done, order_);
    const int64_t first = update.finished.begin;
    const int64_t rows = update.next.size();
    const int64_t columns = order_ - done;

    // Together, the updates cover each element under the panels' own triangles once.
    for (int64_t row = done; row < update.next.end; row += kPanelSteps) {
      conjugate_(matrix.corner(first, row).transposed(), matrix.corner(row, first),
                 std::min(kPanelSteps, order_ - row), done - first);
    }
    const GemmProblem herk{.left = {matrix.corner(done, first), copy_},
                           .right = {matrix.corner(first, done), copy_},
                           .result = matrix.corner(done, done),
                           .shape = {rows, columns, done - first},
                           .update = Update::subtract,
                           .diagonal_offset = 0};
    share_update(team, herk.shape, matrix.column_step, columns,
                 rows == columns ? kTrianglePartsEach : 1, [&](Range part, std::byte* scratch) {
                   gemm_.run(herk.part({0, rows}, part), scratch);
                 });
  }
}

}  // namespace tensor::linalg
