// Takes a batch of dense matrices from the caller's memory to their LU or Cholesky factors.

#include <algorithm>
#include <cmath>

#include "iter/batch.h"
#include "kernels/linalg/dense_small.h"
#include "linalg/dense/blocked.h"
#include "linalg/dense/dense_factor.h"
#include "linalg/interleaved.h"
#include "linalg/route.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

// From this order on, the steps of one matrix are worth sharing when there are few matrices.
constexpr int64_t kSmallestSharedOrder = 256;

// A matrix is read in blocks of rows, so that transposing it reads long runs. What they leave on
// the diagonal of a triangle is cut again, into triangles that are read an element at a time.
constexpr int64_t kCopiedRows = 128;
constexpr int64_t kTriangleRows = 8;

Route choose_route(const Context& context, const DenseProblem& problem, const Batch& batch) {
  const bool pays =
      pays_to_interleave(problem.factors.dtype, row_count(problem.factors), batch.longest());
  const bool interleaves = prefers(context, Route::getrf_interleaved, pays);
  return take(context, interleaves ? Route::getrf_interleaved : Route::getrf_blocked);
}

double nanoseconds_to_factor(const View& factors) {
  const auto row_bytes = static_cast<double>(column_count(factors) * factors.element_size());
  return static_cast<double>(factors.size()) * (1 + row_bytes * kNanosecondsPerTermByte / 3);
}

// The whole of one matrix, or its upper triangle.
void lacpy(const Context& context, const Mover& read, const Tile& from, const Tile& to,
           int64_t order, bool whole) {
  const auto read_box = [&](int64_t top, int64_t bottom, int64_t left, int64_t right) {
    if (left < right)
      read(from.corner(top, left), to.corner(top, left), bottom - top, right - left);
  };
  const Unreported unreported(context);
  for_each_part(context, order, kCopiedRows, [&](Range rows) {
    for (int64_t first = rows.begin; first < rows.end && !whole; first += kTriangleRows) {
      const int64_t end = std::min(first + kTriangleRows, order);
      read.triangle(from.corner(first, first), to.corner(first, first), end - first, true);
      read_box(first, end, end, rows.end);
    }
    read_box(rows.begin, rows.end, whole ? 0 : rows.end, order);
  });
}

// What `kind` reads of some small matrices, a row of them all at a time.
void lacpy(const Mover& read, const StridedBatch& from, const StridedBatch& to, int64_t order,
           DenseKind kind) {
  const bool flat = kind == DenseKind::lu &&
                    from.first.row_step == order * from.first.column_step &&
                    to.first.row_step == order * to.first.column_step;
  const int64_t length = flat ? order * order : order;
  for (int64_t row = 0; row < (flat ? 1 : order); ++row) {
    const Range run{kind == DenseKind::cholesky_of_upper ? row : 0,
                    kind == DenseKind::cholesky_of_lower ? row + 1 : length};
    read({from.first.at(row, run.begin), from.step, from.first.column_step},
         {to.first.at(row, run.begin), to.step, to.first.column_step}, from.count, run.size());
  }
}

// The kernels for one small matrix give the same bits sooner, unless they meet a zero or NaN.
class SmallAttempt {
 public:
  SmallAttempt(const Context& context, const DenseProblem& problem)
      : dtype_(problem.factors.dtype),
        order_(row_count(problem.factors)),
        copy_(context.isa(), size_of(dtype_)) {
    if (order_ > kernels::kLargestSmallOrder || is_complex(dtype_) ||
        problem.matrices.dtype != dtype_ || !prefers(context, Route::getrf_small, true)) {
      return;
    }
    const auto& kernels = kernels::small_dense_kernels(context.isa(), dtype_, order_);
    kernel_ = problem.kind == DenseKind::lu ? kernels.getrf : kernels.potrf;
  }

  size_t scratch_bytes() const {
    return kernel_ != nullptr ? order_ * kernels::small_ld(order_) * size_of(dtype_) : 0;
  }

  bool run(const Tile& given, const Tile& factors, int64_t* pivots, double* norm,
           std::byte* scratch) const {
    if (kernel_ == nullptr) return false;
    double unwanted = 0;
    const auto [least, greatest] =
        kernel_(given, {scratch, order_, pivots}, norm != nullptr ? norm : &unwanted);
    if (least == 0 || !std::isfinite(greatest)) return false;
    copy_(packed_tile(scratch, kernels::small_ld(order_), size_of(dtype_)), factors, order_,
          order_);
    return true;
  }

 private:
  DType dtype_;
  int64_t order_;
  Copier copy_;
  decltype(kernels::SmallDenseKernels::getrf) kernel_ = nullptr;
};

template <class Routine>
void factor_blocked(Context& context, const DenseProblem& problem, const Batch& batch) {
  const DType dtype = problem.factors.dtype;
  const int64_t order = row_count(problem.factors);
  const bool is_lu = problem.kind == DenseKind::lu;
  // A lower triangle is read as the upper one of its adjoint.
  const bool adjoint = problem.kind == DenseKind::cholesky_of_lower;
  const Mover read(context.isa(), problem.matrices.dtype, dtype, adjoint);
  const Routine routine(context, dtype, order);
  const SmallAttempt small(context, problem);
  const BatchCost cost{nanoseconds_to_factor(problem.factors),
                       std::max<size_t>({routine.scratch_bytes(), small.scratch_bytes(),
                                         2 * order * sizeof(double)}),
                       order >= kSmallestSharedOrder ? context.threads() : 1};
  BatchDriver(context, batch, cost).run([&](const BatchItem& item, const Team& team) {
    Tile given = matrices_of(item, problem.matrices).first;
    if (adjoint) given = given.transposed();
    const Tile matrix = matrices_of(item, problem.factors).first;
    int64_t* pivots = is_lu ? problem.pivots + item.number() * order : nullptr;
    double* norm = problem.norms != nullptr ? problem.norms + item.number() : nullptr;
    if (small.run(given, matrix, pivots, norm, team.scratch)) return;
    lacpy(context, read, given, matrix, order, is_lu);
    if (norm != nullptr) {
      *norm =
          lange(context, dtype, matrix, order, is_lu ? DenseKind::lu : DenseKind::cholesky_of_upper,
                reinterpret_cast<double*>(team.scratch));
    }
    routine.run(team, matrix, pivots);
  });
}

void factor_interleaved(Context& context, const DenseProblem& problem, Batch& batch) {
  const DType dtype = problem.factors.dtype;
  const int64_t order = row_count(problem.factors);
  const auto& kernels = kernels::dense_kernels(context.isa(), dtype);
  const Mover read(context.isa(), problem.matrices.dtype, dtype);
  const Mover copy(context.isa(), dtype, dtype);
  const Mover write_pivots(context.isa(), component_of(dtype), DType::int64);
  batch.interleave(kernels.lanes);
  const size_t bytes = (order + 1) * order * kernels.lanes * size_of(dtype);
  const BatchDriver driver(context, batch, {nanoseconds_to_factor(problem.factors), bytes});
  driver.run([&](const BatchItem& item, const Team& team) {
    const StridedBatch stored = matrices_of(item, problem.factors);
    const int64_t position = item.position();
    const int64_t stride = item.position_step();
    lacpy(read, matrices_of(item, problem.matrices), stored, order, problem.kind);
    Tile matrix = stored.first;
    for (int64_t i = 0; i < stored.count && problem.norms != nullptr; ++i) {
      matrix.start = stored.first.start + i * stored.step;
      problem.norms[position + i * stride] = lange(context, dtype, matrix, order, problem.kind,
                                                   reinterpret_cast<double*>(team.scratch));
    }
    const Interleaved a{team.scratch, order, order, size_of(dtype), kernels.lanes};
    a.gather(copy, stored);
    if (problem.kind == DenseKind::lu) {
      kernels.getrf_interleaved({a.runs(), order, a.end()});
      Interleaved{a.end(), 1, order, size_of(component_of(dtype)), kernels.lanes}.scatter(
          write_pivots,
          pivot_rows(problem.pivots + position * order, stride * order, stored.count));
    } else {
      // The factors of the transpose are the transposed factors, which saves conjugating.
      const bool from_lower = problem.kind == DenseKind::cholesky_of_lower;
      kernels.potrf_interleaved({from_lower ? a.runs().transposed() : a.runs(), order, nullptr});
    }
    a.scatter(copy, stored);
  });
}

}  // namespace

void factorize(Context& context, const DenseProblem& problem) {
  const View matrices = batch_axes(problem.matrices, 2);
  Batch batch(matrices.shape, matrices);
  if (choose_route(context, problem, batch) == Route::getrf_interleaved) {
    return factor_interleaved(context, problem, batch);
  }
  if (problem.kind == DenseKind::lu) return factor_blocked<Getrf>(context, problem, batch);
  factor_blocked<Potrf>(context, problem, batch);
}

}  // namespace tensor::linalg
