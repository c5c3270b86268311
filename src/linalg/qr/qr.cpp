#include "linalg/qr/qr.h"

#include <algorithm>
#include <cmath>

#include "kernels/scalar/arithmetic.h"
#include "linalg/qr/tsqr.h"
#include "linalg/workspace/auxiliary.h"
#include "linalg/workspace/driver.h"
#include "ops/copy.h"

namespace tensor::linalg {
namespace {

using Results = std::array<Ref<Tensor>, 3>;

// Matrices to factor, to keep the factors of, or both.
struct Problem {
  const View* matrix;
  const QrFactor* kept;
  int64_t rows;
  int64_t columns;
  bool pivots;
  const Results& results;
};

template <class T>
class Qr {
 public:
  Qr(Arena& arena, const Problem& problem)
      : problem_(problem),
        q_(arena.matrix<T>(problem.rows,
                           problem.results[0] ? problem.results[0]->shape.back() : 0)) {
    Arena elsewhere;
    if (problem.kept == nullptr) own_ = arena;
    const Tsqr<T> qr(problem.kept == nullptr ? arena : elsewhere, problem.rows, problem.columns);
    arena.want_spare(elsewhere.spare());
    room_ = qr.reserve(arena, q_.columns);
    const bool judges =
        problem.matrix != nullptr && problem.kept != nullptr && problem.rows >= problem.columns;
    inverse_ = arena.matrix<T>(problem.columns, judges ? problem.columns : 0);
    sums_ = arena.take<double>(inverse_.columns);
  }

  Outcome run(const Blas& blas, const BatchItem& item) const {
    const QrFactor* kept = problem_.kept;
    Arena memory = kept != nullptr
                       ? Arena(entry_of<std::byte>(item, *kept->memory, kept->memory->shape.back()))
                       : own_;
    const Tsqr<T> qr(memory, problem_.rows, problem_.columns);
    const double factoring = problem_.matrix != nullptr ? 1 : 0;
    Phases phases(blas.context(), factoring + (q_.columns > 0 ? 1 : 0.01));
    phases.next(factoring);
    if (problem_.matrix != nullptr) {
      if (!qr.load(blas, matrix_of(item, *problem_.matrix), problem_.matrix->dtype))
        return Outcome::not_finite;
      qr.factor(blas, problem_.pivots);
      if (kept != nullptr) judge(blas, qr, entry_of<double>(item, *kept->rconds, 2));
    }
    const auto& [q, r, order] = problem_.results;
    if (q) {
      phases.next(1);
      qr.form_q(blas, q_, room_, problem_.pivots);
      blas.store(q_, entry_of<T>(item, *q, q_.rows * q_.columns), q_.columns);
    }
    if (r)
      write_r(blas, qr, entry_of<T>(item, *r, row_count(*r) * problem_.columns), row_count(*r));
    for (int64_t j = 0; j < problem_.columns && order; ++j)
      entry_of<int64_t>(item, *order, problem_.columns)[j] = qr.source(j);
    return Outcome::done;
  }

 private:
  void write_r(const Blas& blas, const Tsqr<T>& qr, T* to, int64_t rows) const {
    const Matrix<T>& r = qr.r();
    blas.store(r, to, r.columns);
    blas.for_each_column(rows, r.columns * sizeof(T), [&](Range some, const Blas&) {
      for (int64_t i = some.begin; i < some.end; ++i) {
        T* row = to + i * r.columns;
        if (i >= r.rows) clear(row, r.all_columns());
        for (int64_t j = i; j < r.columns && i < r.rows; ++j)
          row[j] *= static_cast<ComponentOf<T>>(power_of_two(qr.exponent(j)));
      }
    });
  }

  // Both are in the 1-norm, and exact rather than estimates.
  void judge(const Blas& blas, const Tsqr<T>& qr, double* rconds) const {
    const Matrix<T>& r = qr.r();
    rconds[0] = rconds[1] = r.columns == 0 ? 1 : 0;
    if (inverse_.columns == 0) return;
    Auxiliary<T>::trtri(blas, r, inverse_);
    if (std::isnan(Auxiliary<T>::largest(blas, inverse_))) return;
    int highest = std::numeric_limits<int>::min();
    for (int64_t j = 0; j < r.columns; ++j) highest = std::max(highest, qr.exponent(j));
    for (const bool is_scaled : {false, true}) {
      double norm = 0;
      double of_inverse = 0;
      for (int64_t j = 0; j < r.columns; ++j) {
        sums_[j] = is_scaled ? Auxiliary<T>::length(blas, r.column(j), {0, j + 1})
                             : shifted(1.0, highest - qr.exponent(j));
        double sum = 0;
        double inverse_sum = 0;
        for (int64_t i = 0; i <= j; ++i) {
          sum += scalar::abs(r(i, j));
          if (inverse_(i, j) != T(0)) inverse_sum += scalar::abs(inverse_(i, j)) * sums_[i];
        }
        norm = std::max(norm, sum / sums_[j]);
        of_inverse = std::max(of_inverse, inverse_sum);
        blas.context().checkpoint();
      }
      rconds[is_scaled ? 1 : 0] = 1 / norm / of_inverse;
    }
  }

  const Problem& problem_;
  Arena own_;
  Matrix<T> q_;
  std::byte* room_;
  Matrix<T> inverse_;
  double* sums_;
};

Results new_results(Context& context, const Job& job, uint32_t flags, std::array<bool, 3> wanted) {
  require_known_flags(flags, TSR_FULL_MATRICES);
  const int64_t inner = flags != 0 ? job.rows : std::min(job.rows, job.columns);
  return {new_result(context, wanted[0], job.dtype, job.batch, {job.rows, inner}),
          new_result(context, wanted[1], job.dtype, job.batch, {inner, job.columns}),
          new_result(context, wanted[2], DType::int64, job.batch, {job.columns})};
}

bool are_empty(const Results& results) {
  return std::ranges::none_of(results, [](const Ref<Tensor>& x) { return x && x->size() > 0; });
}

Job job_for(const QrFactor& factor) {
  return {factor.batch(), factor.dtype(), factor.rows(), factor.columns(), 1.5};
}

Ref<Tensor> read(Context& context, const QrFactor& factor, uint32_t flags, size_t which) {
  const Job job = job_for(factor);
  const Results results = new_results(context, job, flags, {which == 0, which == 1, which == 2});
  if (!are_empty(results))
    for_each_matrix<Qr>(
        context, job, Problem{nullptr, &factor, job.rows, job.columns, factor.is_pivoted, results});
  return results[which];
}

}  // namespace

Results qr(Context& context, const View& matrix, uint32_t flags, bool pivots,
           std::array<bool, 3> wanted) {
  require_matrices(matrix, "matrix");
  const Job job{batch_axes(matrix, 2).shape, factored_as(matrix.dtype), row_count(matrix),
                column_count(matrix), 2};
  Results results = new_results(context, job, flags, wanted);
  if (are_empty(results)) return results;
  if (!pivots && takes_lanes(context, matrix)) {
    run_in_lanes(context, matrix, {results[0].get(), nullptr, results[1].get()},
                 &kernels::SmallDecompositionKernels::qr, {.full = flags != 0});
  } else {
    for_each_matrix<Qr>(context, job,
                        Problem{&matrix, nullptr, job.rows, job.columns, pivots, results});
  }
  return results;
}

QrFactor::QrFactor(Context& context, const View& matrix, bool pivoted)
    : Factor(Kind::qr, factored_as(matrix.dtype), batch_axes(matrix, 2).shape, row_count(matrix),
             column_count(matrix)),
      is_pivoted(pivoted) {
  Arena needs;
  visit_computed(dtype(),
                 [&]<class T>(T) { static_cast<void>(Tsqr<T>(needs, rows(), columns())); });
  memory = new_result(context, true, DType::uint8, batch(), {needs.used()});
  rconds = new_result(context, true, DType::float64, batch(), {2});
  if (rconds->size() > 0)
    for_each_matrix<Qr>(context, job_for(*this),
                        Problem{&matrix, this, rows(), columns(), pivoted, {}});
}

Ref<QrFactor> qr_factor(Context& context, const View& matrix, uint32_t flags) {
  require_known_flags(flags, TSR_PIVOT);
  require_matrices(matrix, "matrix");
  return Factor::create<QrFactor>(context.heap(), context, matrix, flags != 0);
}

Ref<Tensor> factor_q(Context& context, const QrFactor& factor, uint32_t flags) {
  return read(context, factor, flags, 0);
}
Ref<Tensor> factor_upper(Context& context, const QrFactor& factor) {
  return read(context, factor, 0, 1);
}
Ref<Tensor> factor_pivots(Context& context, const QrFactor& factor) {
  return read(context, factor, 0, 2);
}

Ref<Tensor> factor_rcond(Context& context, const QrFactor& factor) {
  return cast(context, batch_axes(*factor.rconds, 1), component_of(factor.dtype()));
}

}  // namespace tensor::linalg
