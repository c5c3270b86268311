// Solves with dense LU or Cholesky factors: across a batch, a vector at a time, or by trsm.

#include <algorithm>
#include <utility>

#include "base/machine.h"
#include "iter/batch.h"
#include "linalg/dense/blocked.h"
#include "linalg/dense/dense_factor.h"
#include "linalg/dense/vector_getrs.h"
#include "linalg/interleaved.h"
#include "linalg/route.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

struct GetrsProblem {
  // The square of an item's first entry, and its pivots.
  std::pair<Tile, const int64_t*> factors_of(const BatchItem& item) const {
    const int64_t offset = item.offset(factors.first.batch);
    Tile square = factors.first.first.elements;
    square.start += offset;
    return {square, factors.pivots_at(offset)};
  }

  const TriangularFactors& factors;
  const View& rhs;
  const View& solution;
  bool adjoint;
};

Route choose_route(const Context& context, const GetrsProblem& problem, const Batch& batch) {
  // With more right-hand sides, vectors do as well across them as across the batch.
  constexpr int64_t kMostInterleavedColumns = 16;

  const View& solution = problem.solution;
  const int64_t order = problem.factors.order();
  const int64_t matrices = problem.factors.first.batch.size();
  if (prefers(context, Route::getrs_interleaved,
              column_count(solution) <= kMostInterleavedColumns &&
                  pays_to_interleave(solution.dtype, order, std::min(matrices, batch.longest())))) {
    return take(context, Route::getrs_interleaved);
  }
  if (solution.dtype == problem.factors.dtype() &&
      prefers(context, Route::getrs_gemv, solution.size() <= kMostGemvColumns * matrices * order)) {
    return take(context, Route::getrs_gemv);
  }
  return take(context, Route::getrs_trsm);
}

template <int64_t kSize>
void laswp(const int64_t* pivots, int64_t order, bool backwards, Tile x, int64_t columns) {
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

inline void laswp(const int64_t* pivots, int64_t order, bool backwards, Tile x, int64_t columns,
                  int64_t size) {
  if (size == sizeof(float)) return laswp<sizeof(float)>(pivots, order, backwards, x, columns);
  if (size == sizeof(double)) return laswp<sizeof(double)>(pivots, order, backwards, x, columns);
  laswp<kLargestElement>(pivots, order, backwards, x, columns);
}

void solve_interleaved(Context& context, const GetrsProblem& problem, Batch& batch) {
  constexpr double kNanosecondsPerTerm = 0.3;
  const TriangularFactors& factors = problem.factors;
  const DType dtype = problem.solution.dtype;
  const int64_t order = factors.order();
  const int64_t columns = column_count(problem.solution);
  const auto& kernels = kernels::dense_kernels(context.isa(), dtype);
  const Mover read_factors(context.isa(), factors.dtype(), dtype, problem.adjoint);
  const Mover read_pivots(context.isa(), DType::int64, component_of(dtype));
  const Mover read_rhs(context.isa(), problem.rhs.dtype, dtype);
  const Mover write(context.isa(), dtype, dtype);
  batch.interleave(kernels.lanes);
  const double terms = static_cast<double>(problem.solution.size()) * static_cast<double>(order);
  const size_t bytes = order * (order + columns + 1) * kernels.lanes * size_of(dtype);
  const BatchDriver driver(context, batch, {terms * kNanosecondsPerTerm, bytes});
  driver.run([&](const BatchItem& item, const Team& team) {
    const auto [stored, pivots] = problem.factors_of(item);
    const int64_t step = item.step(factors.first.batch);
    const Interleaved a{team.scratch, order, order, size_of(dtype), kernels.lanes};
    const Interleaved x{a.end(), order, columns, size_of(dtype), kernels.lanes};
    a.gather(read_factors, {stored, step, item.count()});
    x.gather(read_rhs, matrices_of(item, problem.rhs));
    if (pivots != nullptr) {
      Interleaved{x.end(), 1, order, size_of(component_of(dtype)), kernels.lanes}.gather(
          read_pivots, pivot_rows(pivots, step / factors.matrix_bytes * order, item.count()));
    }
    kernels.getrs_interleaved({problem.adjoint ? a.runs().transposed() : a.runs(), order,
                               pivots != nullptr ? x.end() : nullptr},
                              problem.adjoint, x.runs(), columns);
    x.scatter(write, matrices_of(item, problem.solution));
  });
}

void solve_by_gemv(Context& context, const GetrsProblem& problem, Batch& batch) {
  const TriangularFactors& factors = problem.factors;
  const bool adjoint = problem.adjoint;
  const DType dtype = factors.dtype();
  const int64_t size = size_of(dtype);
  const int64_t order = factors.order();
  const VectorGetrs getrs(context, dtype, order, adjoint);
  const Mover read(context.isa(), problem.rhs.dtype, dtype);
  const Mover write(context.isa(), dtype, dtype);
  // Conjugating the vector on its way in and out saves conjugating the factors.
  const kernels::MapKernel conjugate =
      adjoint && is_complex(dtype) ? kernels::unary_kernels(context.isa(), TSR_CONJ, dtype)[0]
                                   : nullptr;
  batch.cut(column_count(problem.solution));
  const size_t bytes = order * size;
  const double streamed = static_cast<double>(problem.solution.size()) * static_cast<double>(bytes);
  const BatchDriver driver(context, batch, {streamed * kNanosecondsPerByte, bytes});
  driver.run([&](const BatchItem& item, const Team& team) {
    const auto column_of = [&](const View& sides) {
      return matrices_of(item, sides).first.corner(0, item.part()).transposed();
    };
    const auto [stored, pivots] = problem.factors_of(item);
    const Tile x{team.scratch, size, size};
    read.row(column_of(problem.rhs), x, order);
    if (conjugate != nullptr) conjugate(&x.start, x.start, order);
    getrs.run(stored, pivots, x.start);
    if (conjugate != nullptr) conjugate(&x.start, x.start, order);
    write.row(x, column_of(problem.solution), order);
  });
}

void swap_solution_rows(Context& context, const GetrsProblem& problem, const Batch& batch) {
  // Rows are swapped in runs this long, between checkpoints.
  constexpr int64_t kSwappedColumns = 256;
  const View& x = problem.solution;
  const auto bytes = static_cast<double>(x.size() * x.element_size());
  const BatchDriver driver(context, batch, {bytes * kNanosecondsPerByte});
  driver.run([&](const BatchItem& item, const Team& /*team*/) {
    const int64_t* pivots = problem.factors_of(item).second;
    const Tile matrix = matrices_of(item, x).first;
    for_each_part(context, column_count(x), kSwappedColumns, [&](Range columns) {
      laswp(pivots, problem.factors.order(), problem.adjoint, matrix.corner(0, columns.begin),
            columns.size(), x.element_size());
    });
  });
}

void solve_by_trsm(Context& context, const GetrsProblem& problem, const Batch& batch) {
  const TriangularFactors taken = problem.adjoint ? problem.factors.adjoint() : problem.factors;
  const bool swaps_first = taken.pivots != nullptr && !problem.adjoint;
  const TrsmPair solves(context, taken.first, taken.second,
                        swaps_first ? problem.solution : problem.rhs, problem.solution);
  if (swaps_first) {
    const Unreported unreported(context);
    transfer(context, problem.rhs, problem.solution);
    swap_solution_rows(context, problem, batch);
  }
  solves.run();
  if (problem.adjoint) swap_solution_rows(context, problem, batch);
}

}  // namespace

void VectorGetrs::run(const Tile& factors, const int64_t* pivots, std::byte* x) const {
  const Tile matrix = adjoint_ ? factors.transposed() : factors;
  const Tile vector{x, size_, size_};
  const bool swaps_first = pivots != nullptr && !adjoint_;
  if (swaps_first) laswp(pivots, order_, false, vector, 1, size_);
  trsv(matrix, false, swaps_first, vector);
  trsv(matrix, true, adjoint_, vector);
  if (adjoint_) laswp(pivots, order_, true, vector, 1, size_);
}

// The triangle's rows or columns are contiguous.
void VectorGetrs::trsv(const Tile& matrix, bool upper, bool unit, const Tile& x) const {
  constexpr int64_t kCheckedBlocks = 8;
  const bool by_rows = matrix.column_step == x.row_step;
  const int64_t blocks = ceil_divide(order_, kBlock);
  for (int64_t count = 0; count < blocks; ++count) {
    if (count % kCheckedBlocks == kCheckedBlocks - 1) {
      context_.checkpoint(upper ? blocks + count : count, 2 * blocks);
    }
    const Range block = part_of(order_, kBlock, upper ? blocks - 1 - count : count);
    const Range others = upper == by_rows ? Range{block.end, order_} : Range{0, block.begin};
    const Tile own = x.corner(block.begin, 0);
    if (by_rows && others.size() > 0) {
      gemm_.dot({matrix.corner(block.begin, others.begin),
                 x.corner(others.begin, 0),
                 own,
                 {block.size(), 1, others.size()},
                 Update::subtract});
    }
    dense_.trsv(matrix.corner(block.begin, block.begin), block.size(), upper, unit, own.start);
    if (!by_rows && others.size() > 0) {
      gemm_.axpy({own,
                  matrix.corner(others.begin, block.begin).transposed(),
                  x.corner(others.begin, 0),
                  {1, others.size(), block.size()},
                  Update::subtract});
    }
  }
}

void getrs(Context& context, const TriangularFactors& factors, const View& rhs,
           const View& solution, bool adjoint) {
  const GetrsProblem problem{factors, rhs, solution, adjoint};
  const View solutions = batch_axes(solution, 2);
  Batch batch(solutions.shape, factors.first.batch, batch_axes(rhs, 2), solutions);
  const Route route = choose_route(context, problem, batch);
  if (route == Route::getrs_interleaved) return solve_interleaved(context, problem, batch);
  if (route == Route::getrs_gemv) return solve_by_gemv(context, problem, batch);
  solve_by_trsm(context, problem, batch);
}

}  // namespace tensor::linalg
