#include "linalg/safeguards/latrs.h"

#include <cstring>
#include <limits>
#include <new>

#include "iter/batch.h"
#include "iter/transfer.h"
#include "linalg/matrices.h"
#include "linalg/safeguards/magnitudes.h"
#include "linalg/safeguards/unbounded.h"

namespace tensor::linalg {
namespace {

// Up to this size, copying a right-hand side costs little more than looking whether that is needed.
constexpr int64_t kLargestAlwaysKept = 32 << 10;

// Up to this size, the vector for solving again is taken before anything is written. A longer one
// is not worth an allocation in every call, unless the solve is in place.
constexpr int64_t kLargestReserved = 1 << 20;

// With so few rows, the whole solution is read sooner than two rows of it.
constexpr int64_t kMostRowsReadWhole = 8;

bool is_permuted_last(const TriangularFactors& factors) {
  return factors.is_adjoint &&
         (factors.pivots != nullptr || factors.second.first.pivoting.when != Pivoting::When::never);
}

[[gnu::noinline]] bool row_is_finite_throughout_batch(const Context& context, const View& x,
                                                      int64_t row) {
  Layout rows(x);
  rows.data = first_matrix(x).at(row, 0);
  rows.shape[x.rank() - 2] = 1;
  return magnitudes_of(context, rows).are_finite();
}

// Off the diagonals.
double largest_in_batch(const Context& context, const Triangles& triangles) {
  const Batch batch(stored_part(triangles.batch).shape, triangles.batch);
  const auto largest_at =
      visit(triangles.batch.dtype, []<class T>(T) { return &largest_off_diagonal<T>; });
  double largest = 0;
  for (BatchItem item(batch, 0); item.number() < batch.items(); item.advance()) {
    checkpoint_row(context, item.number(), triangles.first.order * triangles.first.bandwidth);
    largest = std::max(largest, largest_at(context, triangles, item.offset(triangles.batch)));
  }
  return largest;
}

// NaN for a matrix that gives NaN whatever the range.
double least_pivot_of(const Context& context, const TriangularFactors& matrix) {
  double least = 1;
  for (const Triangles* each : {&matrix.first, matrix.is_lone ? nullptr : &matrix.second}) {
    if (each == nullptr || each->first.unit_diagonal) continue;
    const Magnitudes pivots = diagonal_magnitudes(context, *each);
    least *= pivots.are_finite() ? pivots.least : std::numeric_limits<double>::quiet_NaN();
  }
  return least;
}

class RangeGuard {
 public:
  RangeGuard(Context& context, const TriangularFactors& factors, PivotRange pivot_range,
             const View& rhs, const View& solution, DType computed)
      : context_(context),
        factors_(factors),
        pivot_range_(pivot_range),
        rhs_(rhs),
        solution_(solution),
        computed_(computed),
        kept_bytes_(bytes_to_keep()),
        scratch_(context.heap(), reserved_bytes() + kept_bytes_) {
    if (kept_bytes_ == 0) return;
    std::byte* kept = scratch_.of() + reserved_bytes();
    if (kept_bytes_ <= kLargestAlwaysKept && rhs.is_contiguous()) {
      std::memcpy(kept, rhs.data, kept_bytes_);
    } else {
      const Unreported unreported(context);
      transfer(context, rhs, Layout::row_major(kept, rhs.dtype, rhs.shape));
    }
  }

  void repair() const {
    if (rhs_.data == solution_.data && kept_bytes_ == 0) return;
    if (pivot_range_ == PivotRange::moderate && !may_have_overflowed(context_, factors_, solution_))
      return;
    const Layout rhs = kept_bytes_ == 0 ? Layout(rhs_)
                                        : Layout::row_major(scratch_.of() + reserved_bytes(),
                                                            rhs_.dtype, rhs_.shape);
    const View rhs_batch = batch_axes(rhs, 2);
    const View solutions = batch_axes(solution_, 2);
    const Batch batch(solutions.shape);
    for (BatchItem item(batch, 0); item.number() < batch.items(); item.advance()) {
      checkpoint_row(context_, item.number(), factors_.order());
      const TriangularFactors matrix = factors_.at(item.offset(factors_.first.batch));
      const double least = least_pivot_of(context_, matrix);
      for (int64_t column = 0; column < column_count(solution_) && !std::isnan(least); ++column) {
        checkpoint_row(context_, column, factors_.order());
        const Tile b = matrix_at(rhs, item.offset(rhs_batch)).corner(0, column);
        const Tile x = matrix_at(solution_, item.offset(solutions)).corner(0, column);
        if (!left_the_range(x, least)) continue;
        const Magnitudes given =
            magnitudes_of(context_, rhs.dtype, b.start, b.row_step, factors_.order());
        if (!given.are_finite() || given.greatest == 0) continue;
        is_complex(computed_) ? solve_again<std::complex<double>>(matrix, b, x)
                              : solve_again<double>(matrix, b, x);
      }
    }
  }

 private:
  int64_t bytes_to_keep() const {
    if (rhs_.data != solution_.data) return 0;
    const int64_t bytes = rhs_.size() * rhs_.element_size();
    if (bytes <= kLargestAlwaysKept || pivot_range_ == PivotRange::extreme) return bytes;
    // NaN and infinity leave nothing to repair, but could hide the columns that do.
    double largest = magnitudes_of(context_, rhs_).greatest;
    if (factors_.is_lone) largest = std::max(largest, largest_in_batch(context_, factors_.first));
    return largest > kernels::largest_moderate(computed_) ? bytes : 0;
  }

  int64_t vector_bytes() const {
    const size_t each =
        is_complex(computed_) ? sizeof(Unbounded<std::complex<double>>) : sizeof(Unbounded<double>);
    return checked_multiply(factors_.order(), static_cast<int64_t>(each));
  }

  int64_t reserved_bytes() const {
    const bool is_worth_it = vector_bytes() <= kLargestReserved || kept_bytes_ > 0;
    return factors_.order() > kLongestOnStack && is_worth_it
               ? round_up(vector_bytes(), kLargestElement)
               : 0;
  }

  // What underflows before the division by a small pivot may be as large as the solution after it.
  bool left_the_range(const Tile& column, double least_pivot) const {
    const double smallest_normal = component_of(computed_) == DType::float32
                                       ? std::numeric_limits<float>::min()
                                       : std::numeric_limits<double>::min();
    const auto is_amiss = [&](int64_t step, int64_t count) {
      const Magnitudes x = magnitudes_of(context_, solution_.dtype, column.start, step, count);
      return !x.are_finite() || (least_pivot * kernels::largest_moderate(computed_) < 1 &&
                                 x.greatest * least_pivot < smallest_normal);
    };
    const int64_t order = factors_.order();
    return (is_permuted_last(factors_) || is_amiss((order - 1) * column.row_step, 2)) &&
           is_amiss(column.row_step, order);
  }

  template <class Wide>
  void solve_again(const TriangularFactors& matrix, const Tile& rhs, const Tile& solution) const {
    const Scratch own(context_.heap(), reserved_bytes() > 0 ? 0 : vector_bytes());
    auto* x = reinterpret_cast<Unbounded<Wide>*>(reserved_bytes() > 0 ? scratch_.of() : own.of());
    const Loader<Wide> load = loader_for<Wide>(rhs_.dtype);
    for (int64_t row = 0; row < factors_.order(); ++row) {
      checkpoint_row(context_, row, 1);
      new (x + row) Unbounded<Wide>(load(rhs.at(row, 0)));
    }
    solve_unblocked<Wide>(context_, matrix, x);
    visit(solution_.dtype, [&]<class T>(T) {
      for (int64_t row = 0; row < factors_.order(); ++row) {
        checkpoint_row(context_, row, 1);
        *reinterpret_cast<T*>(solution.at(row, 0)) = convert<T>(x[row].value());
      }
    });
  }

  Context& context_;
  const TriangularFactors& factors_;
  PivotRange pivot_range_;
  const View& rhs_;
  const View& solution_;
  DType computed_;
  int64_t kept_bytes_;  // of a right-hand side that the solve overwrites
  SideScratch scratch_;
};

}  // namespace

// Infinity and NaN spread to each later row, so an end of the column shows them.
bool may_have_overflowed(const Context& context, const TriangularFactors& factors,
                         const View& solution) {
  const int64_t last = factors.order() - 1;
  const bool is_batch = solution.rank() > 2;
  if (is_permuted_last(factors) || (is_batch && last < kMostRowsReadWhole)) {
    return !magnitudes_of(context, solution).are_finite();
  }
  const auto is_finite = [&](int64_t row) {
    if (is_batch) return row_is_finite_throughout_batch(context, solution, row);
    const int64_t size = solution.element_size();
    return magnitudes_of(context, solution.dtype, solution.data + row * solution.strides[0] * size,
                         solution.strides[1] * size, solution.shape[1])
        .are_finite();
  };
  const int64_t end = factors.first.upper ? 0 : last;
  return !is_finite(end) || (!factors.is_lone && !is_finite(last - end));
}

void solve_guarded(Context& context, const TriangularFactors& factors, PivotRange pivot_range,
                   const View& rhs, const View& solution, DType computed,
                   const std::function<void()>& solve) {
  const RangeGuard guard(context, factors, pivot_range, rhs, solution, computed);
  solve();
  guard.repair();
}

}  // namespace tensor::linalg
