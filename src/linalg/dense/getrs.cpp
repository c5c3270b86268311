// Solves with dense factors: across a batch, a vector at a time, or by the triangular solver.

#include <algorithm>
#include <array>

#include "base/machine.h"
#include "linalg/dense/dense_factor.h"
#include "linalg/dense/getrf.h"
#include "linalg/interleaved.h"
#include "linalg/parts.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

// With more right-hand sides, vectors do as well across them as across the batch.
constexpr int64_t kMostGroupedColumns = 16;
constexpr double kNanosecondsPerGroupedTerm = 0.3;

// Up to this many right-hand sides, reading a matrix for each costs less than packing it once.
constexpr int64_t kMostVectors = 4;

// The part of the progress for moving the right-hand sides' rows.
constexpr double kMovingShare = 0.04;
// They are swapped in runs this long, between checkpoints.
constexpr int64_t kSwappedColumns = 256;

template <int64_t kSize>
void swap_rows(const int64_t* pivots, int64_t order, bool backwards, Tile x, int64_t columns) {
  for (int64_t count = 0; count < order; ++count) {
    const int64_t row = backwards ? order - 1 - count : count;
    if (pivots[row] == row) continue;
    if (x.column_step == kSize && columns > 1) {
      swap_bytes(x.at(row, 0), x.at(pivots[row], 0), columns * kSize);
      continue;
    }
    for (int64_t column = 0; column < columns; ++column) {
      swap_bytes(x.at(row, column), x.at(pivots[row], column), kSize);
    }
  }
}

void swap_rows(const int64_t* pivots, int64_t order, bool backwards, Tile x, int64_t columns,
               int64_t size) {
  if (size == sizeof(float)) return swap_rows<sizeof(float)>(pivots, order, backwards, x, columns);
  if (size == sizeof(double))
    return swap_rows<sizeof(double)>(pivots, order, backwards, x, columns);
  swap_rows<kLargestElement>(pivots, order, backwards, x, columns);
}

// Solves for one contiguous vector, reading a triangle once and where it lies.
class VectorSolver {
 public:
  VectorSolver(Isa isa, DType dtype, int64_t order)
      : dense_(kernels::dense_kernels(isa, dtype)),
        products_(kernels::gemm_kernels(isa, dtype)),
        order_(order),
        size_(size_of(dtype)) {}

  // With both triangles of a matrix that has contiguous rows or contiguous columns.
  void solve(const Context& context, const Tile& matrix, bool unit_lower, bool unit_upper,
             std::byte* x) const {
    in_stage(context, 0, 0.5, [&] { sweep(context, matrix, false, unit_lower, x); });
    in_stage(context, 0.5, 1, [&] { sweep(context, matrix, true, unit_upper, x); });
  }

 private:
  void sweep(const Context& context, const Tile& matrix, bool upper, bool unit,
             std::byte* x) const {
    const Tile values{x, size_, size_};
    const bool by_rows = matrix.column_step == size_;
    const int64_t blocks = ceil_divide(order_, kBlock);
    for (int64_t count = 0; count < blocks; ++count) {
      if (count % kCheckedBlocks == kCheckedBlocks - 1) context.checkpoint(count, blocks);
      const Range block = part_of(order_, kBlock, upper ? blocks - 1 - count : count);
      const Range others = upper == by_rows ? Range{block.end, order_} : Range{0, block.begin};
      const Tile own = values.corner(block.begin, 0);
      if (by_rows && others.size() > 0) {
        products_.dot({matrix.corner(block.begin, others.begin),
                       values.corner(others.begin, 0),
                       own,
                       {block.size(), 1, others.size()},
                       Update::subtract});
      }
      dense_.trsv(matrix.corner(block.begin, block.begin), block.size(), upper, unit, own.start);
      if (!by_rows && others.size() > 0) {
        products_.axpy({own,
                        matrix.corner(others.begin, block.begin).transposed(),
                        values.corner(others.begin, 0),
                        {1, others.size(), block.size()},
                        Update::subtract});
      }
    }
  }

  // The triangles on the diagonal take an element at a time, so they are kept small.
  static constexpr int64_t kBlock = 8;
  static constexpr int64_t kCheckedBlocks = 8;

  const kernels::DenseKernels& dense_;
  const kernels::GemmKernels& products_;
  int64_t order_;
  int64_t size_;
};

LoopNest loops_over(const View& matrices, const View& rhs, const View& solution) {
  const std::array batches{batch_axes(matrices, 2), batch_axes(rhs, 2), batch_axes(solution, 2)};
  const std::array<const View*, 3> operands{batches.data(), &batches[1], &batches[2]};
  LoopNest loops(batches[2].shape, operands);
  loops.merge();
  return loops;
}

}  // namespace

void DenseFactor::substitute(Context& context, const View& rhs, const View& solution,
                             bool adjoint) const {
  adjoint &= !shares_diagonal();
  if (try_solving_groups(context, rhs, solution, adjoint)) return;
  if (try_solving_vectors(context, rhs, solution, adjoint)) return;
  const Triangles first = adjoint ? triangles(true).adjoint() : triangles(false);
  const Triangles second = adjoint ? triangles(false).adjoint() : triangles(true);
  if (adjoint || shares_diagonal()) {
    const double share = adjoint ? 1 - kMovingShare : 1;
    in_stage(context, 0, share, [&] { TrsmPair(context, first, second, rhs, solution).run(); });
    if (adjoint) in_stage(context, share, 1, [&] { permute(context, solution, true); });
    return;
  }
  const TrsmPair solves(context, first, second, solution, solution);
  in_stage(context, 0, kMovingShare / 2, [&] { transfer(context, rhs, solution); });
  in_stage(context, kMovingShare / 2, kMovingShare, [&] { permute(context, solution, false); });
  const Stage stage(context, kMovingShare, 1);
  solves.run();
}

void DenseFactor::permute(Context& context, const View& x, bool backwards) const {
  const std::array batches{batch_axes(*pivots_, 1), batch_axes(x, 2)};
  const std::array<const View*, 2> operands{batches.data(), &batches[1]};
  const LoopNest loops(batches[1].shape, operands);
  const auto bytes = static_cast<double>(x.size() * x.element_size());
  const int workers = context.split(loops.iterations(), bytes * kNanosecondsPerByte).workers;
  share_parts(context, workers, loops, 1, [&](const Steps& offsets, int64_t, int) {
    const auto* pivots = reinterpret_cast<const int64_t*>(pivots_->data + offsets[0]);
    for_each_part(context, column_count(x), kSwappedColumns, [&](Range columns) {
      swap_rows(pivots, order(), backwards, matrix_at(x, offsets[1]).corner(0, columns.begin),
                columns.size(), x.element_size());
    });
  });
}

bool DenseFactor::try_solving_vectors(Context& context, const View& rhs, const View& solution,
                                      bool adjoint) const {
  const int64_t order = this->order();
  if (solution.dtype != dtype() || solution.size() > kMostVectors * held_count() * order)
    return false;
  const LoopNest loops = loops_over(*squares_, rhs, solution);
  const Isa isa = context.isa();
  const VectorSolver solver(isa, dtype(), order);
  const Mover read(isa, rhs.dtype, dtype());
  const Mover write(isa, dtype(), dtype());
  const Mover conjugate(isa, dtype(), dtype(), true);
  const int64_t size = size_of(dtype());
  const int64_t columns = column_count(solution);
  const double bytes = static_cast<double>(solution.size()) * static_cast<double>(order * size);
  const int workers = context.split(solution.size() / order, bytes * kNanosecondsPerByte).workers;
  const Scratch scratch(context.heap(), 2 * order * size, workers);
  const int64_t row_bytes = squares_->strides[held().size()] * size;
  share_parts(
      context, workers, loops, columns, [&](const Steps& offsets, int64_t column, int worker) {
        const Tile factors{squares_->data + offsets[0], row_bytes, size};
        const Tile from = matrix_at(rhs, offsets[1]).corner(0, column).transposed();
        const Tile to = matrix_at(solution, offsets[2]).corner(0, column).transposed();
        const Tile x{scratch.of(worker), order * size, size};
        const int64_t* pivots = pivots_ ? pivots_->as<int64_t>() + offsets[0] / row_bytes : nullptr;
        if (!adjoint) {
          read.row(from, x, order);
          if (pivots != nullptr) swap_rows(pivots, order, false, x.transposed(), 1, size);
          solver.solve(context, factors, pivots != nullptr, false, x.start);
        } else {
          // Conjugating the vector on its way in and out saves conjugating the factors.
          read.row(from, x.corner(1, 0), order);
          conjugate.row(x.corner(1, 0), x, order);
          solver.solve(context, factors.transposed(), false, true, x.start);
          swap_rows(pivots, order, true, x.transposed(), 1, size);
          conjugate.row(x, x.corner(1, 0), order);
        }
        write.row(x.corner(adjoint ? 1 : 0, 0), to, order);
      });
  return true;
}

bool DenseFactor::try_solving_groups(Context& context, const View& rhs, const View& solution,
                                     bool adjoint) const {
  const DType computed = solution.dtype;
  const int64_t order = this->order();
  const int64_t columns = column_count(solution);
  if (order > largest_grouped_order(computed) || columns > kMostGroupedColumns ||
      held_count() < kShortestGroupedBatch) {
    return false;
  }
  LoopNest loops = loops_over(*squares_, rhs, solution);
  if (longest_length(loops) < kShortestGroupedBatch) return false;
  const Loop batch = take_longest(loops);

  const Isa isa = context.isa();
  const auto& kernels = kernels::dense_kernels(isa, computed);
  const Mover read_factors(isa, dtype(), computed, adjoint);
  const Mover read_swaps(isa, DType::int64, component_of(computed));
  const Mover read_rhs(isa, rhs.dtype, computed);
  const Mover write(isa, computed, computed);
  const int64_t size = size_of(computed);
  const auto terms = static_cast<double>(solution.size()) * static_cast<double>(order);
  const int workers = context.split(context.threads(), terms * kNanosecondsPerGroupedTerm).workers;
  const Scratch scratch(context.heap(), order * (order + columns + 1) * kernels.group_size * size,
                        workers);
  share_groups(
      context, workers, loops, batch, kernels.group_size,
      [&](const Steps& offsets, int64_t count, int worker) {
        const auto group_of = [&](const View& x, size_t operand) {
          return StridedBatch{matrix_at(x, offsets[operand]), batch.steps[operand], count};
        };
        const Interleaved factors{scratch.of(worker), order, order, size, kernels.group_size};
        const Interleaved x{factors.end(), order, columns, size, kernels.group_size};
        factors.gather(read_factors, group_of(*squares_, 0));
        x.gather(read_rhs, group_of(rhs, 1));
        if (pivots_) {
          // These squares have no gaps, so their offsets give those of their swaps.
          constexpr int64_t kIndexSize = sizeof(int64_t);
          const int64_t row_bytes = order * size_of(dtype());
          Interleaved{x.end(), 1, order, size_of(component_of(computed)), kernels.group_size}
              .gather(read_swaps,
                      {{pivots_->data + offsets[0] / row_bytes * kIndexSize, 0, kIndexSize},
                       batch.steps[0] / row_bytes * kIndexSize,
                       count});
        }
        kernels.getrs_interleaved({adjoint ? factors.runs().transposed() : factors.runs(), order,
                                   pivots_ ? x.end() : nullptr},
                                  adjoint, x.runs(), columns);
        x.scatter(write, group_of(solution, 2));
      });
  return true;
}

}  // namespace tensor::linalg
