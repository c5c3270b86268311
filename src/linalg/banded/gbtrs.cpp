#include <algorithm>
#include <array>
#include <cstring>

#include "base/machine.h"
#include "iter/transfer.h"
#include "kernels/linalg/unpacked_tbsv.h"
#include "linalg/banded/gbtrf.h"
#include "linalg/matrices.h"

namespace tensor::linalg {
namespace {

using kernels::kUnpackedMultiple;

// A chunk of the factors stays in the second-level cache for all the right-hand sides, unless it
// would then be too short to pay for the rows that it shares.
constexpr int64_t kChunkBytes = kL2Bytes / 4;
constexpr int64_t kFewestSteps = 64;

// One triangle's pass over solutions in place, which wait there between chunks.
class UnpackedTbsv {
 public:
  UnpackedTbsv(Isa isa, const Triangles& triangles)
      : copy_(isa, triangles.batch.dtype, triangles.batch.dtype),
        size_(size_of(triangles.batch.dtype)),
        forwards_(!triangles.upper) {
    const kernels::UnpackedTbsvKernels& all =
        kernels::unpacked_tbsv_kernels(isa, triangles.batch.dtype);
    const Triangles stored = triangles.conjugated ? triangles.adjoint() : triangles;
    const Triangle& first = stored.first;
    kernel_ = triangles.conjugated ? all.adjoint : all.plain;
    triangle_ = {first.elements,
                 first.order,
                 first.bandwidth,
                 stored.upper,
                 first.unit_diagonal,
                 first.pivoting.when == Pivoting::When::never ? 0 : first.pivoting.offset};
    steps_ = std::min(std::max(kChunkBytes / ((first.bandwidth + 1) * size_), kFewestSteps),
                      first.order);
  }

  size_t scratch_bytes() const {
    return (steps_ + triangle_.bandwidth + 2 * kUnpackedMultiple) * size_;
  }

  // `pass` is 0 or 1, for the first triangle or the second.
  void solve(const Context& context, int64_t pass, int64_t offset, const Tile& solution,
             Range columns, std::byte* scratch) const {
    kernels::ColumnMajorTriangle triangle = triangle_;
    triangle.elements.start += offset;
    const int64_t chunks = ceil_divide(triangle.order, steps_);
    std::memset(scratch, 0, scratch_bytes());
    for (int64_t done = 0; done < chunks; ++done) {
      if (done > 0) context.checkpoint(pass * chunks + done, 2 * chunks);
      const Range steps = part_of(triangle.order, steps_, forwards_ ? done : chunks - 1 - done);
      const Range rows{std::min(steps.begin, triangle.rows_of(steps.begin).begin),
                       std::max(steps.end, triangle.rows_of(steps.end - 1).end)};
      const Range held{rows.begin & -kUnpackedMultiple, round_up(rows.end, kUnpackedMultiple)};
      const Tile x{scratch + (rows.begin - held.begin) * size_, 0, size_};
      for (int64_t column = columns.begin; column < columns.end; ++column) {
        const Tile stored = solution.corner(rows.begin, column).transposed();
        copy_.row(stored, x, rows.size());
        kernel_(triangle, steps, held, scratch);
        copy_.row(x, stored, rows.size());
      }
    }
  }

 private:
  Mover copy_;
  int64_t size_;
  bool forwards_;
  kernels::UnpackedTbsvKernels::Kernel kernel_;
  kernels::ColumnMajorTriangle triangle_;
  int64_t steps_;
};

// Reads factors with contiguous columns where they lie, once for each right-hand side.
void gbtrs_unpacked(Context& context, const TriangularFactors& factors, const View& rhs,
                    const View& solution) {
  const std::array passes{UnpackedTbsv(context.isa(), factors.first),
                          UnpackedTbsv(context.isa(), factors.second)};
  const View solutions = batch_axes(solution, 2);
  const int64_t columns = column_count(solution);
  const int64_t terms = factors.first.first.bandwidth + factors.second.first.bandwidth;
  const double nanoseconds = static_cast<double>(solution.size() * solution.element_size()) *
                             static_cast<double>(terms) * kNanosecondsPerByte;
  Batch batch(solutions.shape);
  const int64_t each = part_length(columns, batch.parts_wanted(context, nanoseconds), 1);
  batch.cut(ceil_divide(columns, each));
  const BatchDriver driver(
      context, batch,
      {nanoseconds, std::max(passes[0].scratch_bytes(), passes[1].scratch_bytes())});
  if (const Unreported unreported(context); rhs.data != solution.data) {
    transfer(context, rhs, solution);
  }
  driver.run([&](const BatchItem& item, const Team& team) {
    const Tile own{item.start(solutions), step_from_end(solution, 2), step_from_end(solution, 1)};
    for (int64_t pass = 0; pass < 2; ++pass) {
      passes[pass].solve(context, pass, item.offset(factors.first.batch), own,
                         part_of(columns, each, item.part()), team.scratch);
    }
  });
}

// A lone column takes a fixed time for each row besides its terms, and trsm's strips only the
// terms, once the factors are packed. So each this much of bandwidth pays for one more lone column.
constexpr int64_t kBandwidthForEachColumn = 40;
constexpr int64_t kMostUnpackedColumns = 4;

Route choose_route(const Context& context, const Triangles& first, bool by_columns,
                   const View& solution) {
  const int64_t most =
      std::min(1 + first.first.bandwidth / kBandwidthForEachColumn, kMostUnpackedColumns);
  const bool unpacked = by_columns && solution.dtype == first.batch.dtype &&
                        prefers(context, Route::gbtrs_unpacked,
                                solution.size() / first.first.order <= most * first.batch.size());
  return take(context, unpacked ? Route::gbtrs_unpacked : Route::gbtrs);
}

}  // namespace

void BandedFactor::substitute(Context& context, const View& rhs, const View& solution,
                              bool adjoint) const {
  const TriangularFactors own = adjoint ? factors().adjoint() : factors();
  if (choose_route(context, own.first, route_ == Route::gbtrf_blocked, solution) == Route::gbtrs) {
    return TrsmPair(context, own.first, own.second, rhs, solution).run();
  }
  gbtrs_unpacked(context, own, rhs, solution);
}

}  // namespace tensor::linalg
