#include "linalg/banded/gbtrs.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/machine.h"
#include "iter/transfer.h"
#include "kernels/linalg/unpacked_tbsv.h"
#include "linalg/parts.h"
#include "runtime/scratch.h"

namespace tensor::linalg {
namespace {

using kernels::kUnpackedMultiple;

// A column takes a fixed time for each row besides its terms, and a strip of columns only the
// terms.
constexpr int64_t kBandwidthForEachColumn = 40;
constexpr int64_t kMostColumns = 4;

// A chunk of the factors stays in the second-level cache for all the right-hand sides, unless it
// would then be too short to pay for the rows that it shares.
constexpr int64_t kChunkBytes = 128 << 10;
constexpr int64_t kFewestSteps = 64;

// The part of the progress for bringing in the right-hand sides.
constexpr double kCopyingShare = 0.02;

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

  void solve(const Context& context, int64_t offset, const Tile& solution, Range columns,
             std::byte* scratch) const {
    kernels::ColumnMajorTriangle triangle = triangle_;
    triangle.elements.start += offset;
    const int64_t chunks = ceil_divide(triangle.order, steps_);
    std::memset(scratch, 0, scratch_bytes());
    for (int64_t done = 0; done < chunks; ++done) {
      if (done > 0) context.checkpoint(done, chunks);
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

}  // namespace

bool suits_unpacked_gbtrs(const Triangles& triangles, const View& solution) {
  const int64_t most =
      std::min(1 + triangles.first.bandwidth / kBandwidthForEachColumn, kMostColumns);
  return solution.dtype == triangles.batch.dtype &&
         solution.size() / triangles.first.order <= most * triangles.batch.size();
}

void gbtrs_unpacked(Context& context, const Triangles& first, const Triangles& second,
                    const View& rhs, const View& solution) {
  const std::array sweeps{UnpackedTbsv(context.isa(), first), UnpackedTbsv(context.isa(), second)};
  const View solutions = batch_axes(solution, 2);
  const std::array<const View*, 3> operands{&first.batch, &solutions, &solutions};
  const LoopNest loops(solutions.shape, operands);
  const int64_t columns = column_count(solution);
  const double bytes = static_cast<double>(solution.size() * solution.element_size()) *
                       static_cast<double>(first.first.bandwidth + second.first.bandwidth);
  const int workers =
      context.split(loops.iterations() * columns, bytes * kNanosecondsPerByte).workers;
  const int64_t each = part_length(columns, parts_wanted(loops.iterations(), workers), 1);
  const Scratch scratch(context.heap(),
                        std::max(sweeps[0].scratch_bytes(), sweeps[1].scratch_bytes()), workers);
  if (const Stage stage(context, 0, kCopyingShare); rhs.data != solution.data) {
    transfer(context, rhs, solution);
  }
  const Stage solving(context, kCopyingShare, 1);
  share_parts(context, workers, loops, ceil_divide(columns, each),
              [&](const Steps& offsets, int64_t part, int worker) {
                for (int64_t sweep = 0; sweep < 2; ++sweep) {
                  const Stage stage(context, Range{sweep, sweep + 1}, 2);
                  sweeps[sweep].solve(context, offsets[0], matrix_at(solution, offsets[1]),
                                      part_of(columns, each, part), scratch.of(worker));
                }
              });
}

}  // namespace tensor::linalg
