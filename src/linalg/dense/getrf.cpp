#include "linalg/dense/getrf.h"

#include <algorithm>
#include <cstring>

#include "linalg/parts.h"

namespace tensor::linalg {
namespace {

using kernels::kPanelPadding;
using kernels::kPanelSteps;

// Deep enough for products to outweigh their passes over the rest of the matrix.
constexpr int64_t kBlockSteps = 8 * kPanelSteps;

// After each panel, finished steps are applied to as many later ones. The counts run 1, 2, 1, 4...
// panels, as in a recursive factorisation; a whole block is applied to all that is left.
struct TrailingUpdate {
  TrailingUpdate(int64_t done, int64_t order)
      : finished{done - std::min(done & -done, kBlockSteps), done},
        next{done,
             finished.size() == kBlockSteps ? order : std::min(done + finished.size(), order)} {}

  Range finished;
  Range next;
};

// How much of the work is behind a factorisation as it comes to the catch-up after `done` steps.
// Nearly all of a block's share lies in its last catch-up.
double spent_before(int64_t done, int64_t order) {
  constexpr double kInnerShare = 0.2;
  const auto after = [&](int64_t steps) {
    const double left = std::max(1 - static_cast<double>(steps) / static_cast<double>(order), 0.0);
    return 1 - left * left * left;
  };
  const int64_t block = (done - 1) / kBlockSteps * kBlockSteps;
  const double inner = kInnerShare * static_cast<double>(done - block) / kBlockSteps;
  return after(block) + inner * (after(block + kBlockSteps) - after(block));
}

// The stage of the catch-up after `done` steps, which begins with a checkpoint.
class CatchupStage : Stage {
 public:
  CatchupStage(const Context& context, int64_t done, int64_t order)
      : Stage(context, context.is_watched() ? spent_before(done, order) : 0,
              context.is_watched() ? spent_before(done + kPanelSteps, order) : 0) {
    context.checkpoint();
  }
};

double bytes_of_terms(const GemmShape& shape, int64_t size) {
  return static_cast<double>(shape.rows * shape.columns) * static_cast<double>(shape.depth * size);
}

int64_t panel_pitch(int64_t rows, int64_t size) {
  return spread_over_sets((rows + kPanelPadding) * size);
}

}  // namespace

BlockedFactorization::BlockedFactorization(const Context& context, DType dtype, int64_t order)
    : kernels_(kernels::dense_kernels(context.isa(), dtype)),
      order_(order),
      size_(size_of(dtype)),
      copy_(context.isa(), dtype, dtype),
      conjugate_(context.isa(), dtype, dtype, true),
      tools_(context, dtype),
      product_(context, dtype, {order, order, std::min(order, kBlockSteps)}) {}

size_t BlockedFactorization::scratch_bytes() const {
  size_t bytes = std::min(order_, kPanelSteps) * panel_pitch(order_, size_);
  for (int64_t steps = kPanelSteps; steps < order_ && steps <= kBlockSteps; steps *= 2) {
    const Tbsm sweep(tools_, {{{}, steps, steps - 1, true}, {}, {}, order_});
    bytes = std::max({bytes, sweep.scratch_bytes(), product_.scratch_bytes()});
  }
  return round_up(bytes, kCacheLine);
}

void BlockedFactorization::lu(const Crew& crew, const Tile& matrix, int64_t* pivots) const {
  for (int64_t done = 0;;) {
    const Range steps{done, std::min(done + kPanelSteps, order_)};
    lu_panel(matrix, steps, pivots, crew.scratch);
    done = steps.end;
    if (done == order_) return;
    const CatchupStage stage(crew.context, done, order_);
    const TrailingUpdate update(done, order_);
    const int64_t first = update.finished.begin;
    const int64_t depth = update.finished.size();
    const int64_t columns = update.next.size();
    const Triangle lower{matrix.corner(first, first), depth, depth - 1, true};
    const Tile upper = matrix.corner(first, done);
    const Tbsm sweep(tools_, {lower, upper, upper, order_});
    const double solving = static_cast<double>(depth) / static_cast<double>(order_ - first);
    in_stage(crew.context, 0, solving, [&] {
      crew.share_out(columns, 1, bytes_of_terms({depth, columns, depth}, size_),
                     [&](Range part, std::byte* scratch) {
                       const Tile own = upper.corner(0, part.begin);
                       sweep.solve({lower, own, own, part.size()}, scratch);
                     });
    });
    const Stage rest(crew.context, solving, 1);
    subtract(crew, {{matrix.corner(done, first), copy_},
                    {upper, copy_},
                    matrix.corner(done, done),
                    {order_ - done, columns, depth},
                    Update::subtract});
  }
}

// The panel is turned on its side, so that vectors can run down its columns.
void BlockedFactorization::lu_panel(const Tile& matrix, Range steps, int64_t* pivots,
                                    std::byte* scratch) const {
  const Tile stored = matrix.corner(steps.begin, steps.begin);
  const int64_t rows = order_ - steps.begin;
  const Tile panel{scratch, size_, panel_pitch(rows, size_)};
  for (int64_t column = 0; column < steps.size(); ++column) {
    std::memset(panel.at(rows, column), 0, kPanelPadding * size_);
  }
  copy_(stored, panel, rows, steps.size());
  kernels_.getf2(panel, rows, steps.size(), pivots + steps.begin);
  for (int64_t step = steps.begin; step < steps.end && order_ > kPanelSteps; ++step) {
    const int64_t chosen = pivots[step] += steps.begin;
    if (chosen != step) swap_bytes(matrix.at(step, 0), matrix.at(chosen, 0), order_ * size_);
  }
  copy_(panel, stored, rows, steps.size());
}

void BlockedFactorization::cholesky(const Crew& crew, const Tile& matrix) const {
  for (int64_t done = 0;;) {
    const Tile top = matrix.corner(done, done);
    const int64_t steps = std::min(kPanelSteps, order_ - done);
    if (!kernels_.potf2(top, steps, order_ - done)) return;
    done += steps;
    if (done == order_) return;
    const CatchupStage stage(crew.context, done, order_);
    const TrailingUpdate update(done, order_);
    const int64_t first = update.finished.begin;
    // Together, the catch-ups cover each element under the panels' own triangles once.
    for (int64_t row = done; row < update.next.end; row += kPanelSteps) {
      conjugate_(matrix.corner(first, row).transposed(), matrix.corner(row, first),
                 std::min(kPanelSteps, order_ - row), done - first);
    }
    subtract(crew, {{matrix.corner(done, first), copy_},
                    {matrix.corner(first, done), copy_},
                    matrix.corner(done, done),
                    {update.next.size(), order_ - done, update.finished.size()},
                    Update::subtract,
                    0});
  }
}

void BlockedFactorization::subtract(const Crew& crew, const GemmProblem& product) const {
  const Range rows{0, product.shape.rows};
  const Range columns{0, product.shape.columns};
  const bool by_rows = rows.end > columns.end;
  const bool is_triangle = product.diagonal_offset == 0 && rows.end == columns.end;
  crew.share_out(std::max(rows.end, columns.end), is_triangle ? kTrianglePartsEach : 1,
                 bytes_of_terms(product.shape, size_), [&](Range part, std::byte* scratch) {
                   product_.run(by_rows ? product.part(part, columns) : product.part(rows, part),
                                scratch);
                 });
}

}  // namespace tensor::linalg
