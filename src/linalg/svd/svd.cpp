#include "linalg/svd/svd.h"

#include <algorithm>

#include "linalg/safeguards/magnitudes.h"
#include "linalg/svd/gesdd.h"
#include "linalg/workspace/auxiliary.h"
#include "linalg/workspace/driver.h"

namespace tensor::linalg {
namespace {

using Kernels = kernels::SmallDecompositionKernels;

Job job_for(const View& matrix, bool has_vectors) {
  require_matrices(matrix, "matrix");
  return {batch_axes(matrix, 2).shape, factored_as(matrix.dtype), row_count(matrix),
          column_count(matrix), has_vectors ? 10.0 : 4.0};
}

struct SvdProblem {
  const View& matrix;
  LaneResults results;
  bool full;
  bool relative;
};

template <class T>
class Svd {
 public:
  Svd(Arena& arena, const SvdProblem& problem)
      : problem_(problem),
        gesdd_(arena,
               {row_count(problem.matrix), column_count(problem.matrix),
                problem.results.left != nullptr, problem.results.right != nullptr, problem.full}) {}

  Outcome run(const Blas& blas, const BatchItem& item) {
    using Real = ComponentOf<T>;
    if (!gesdd_.run(blas, matrix_of(item, problem_.matrix), problem_.matrix.dtype, true))
      return Outcome::not_finite;
    const auto& [left, values, right] = problem_.results;
    const Matrix<T>& u = gesdd_.u();
    const Matrix<T>& v = gesdd_.v();
    if (left != nullptr) blas.store(u, entry_of<T>(item, *left, u.rows * u.columns), u.columns);
    if (right != nullptr)
      blas.store(adjoint(v), entry_of<T>(item, *right, v.rows * v.columns), v.rows);
    const int64_t count = values != nullptr ? values->shape.back() : 0;
    for (int64_t k = 0; k < count; ++k) {
      entry_of<Real>(item, *values, count)[k] =
          static_cast<Real>(shifted(gesdd_.values[k], problem_.relative ? 0 : gesdd_.exponent));
    }
    return Outcome::done;
  }

 private:
  const SvdProblem& problem_;
  Gesdd<T> gesdd_;
};

std::array<Ref<Tensor>, 3> decompose(Context& context, const View& matrix,
                                     std::array<bool, 3> wanted, bool full, bool relative) {
  const Job job = job_for(matrix, wanted[0] || wanted[2]);
  const int64_t count = std::min(job.rows, job.columns);
  std::array results{
      new_result(context, wanted[0], job.dtype, job.batch, {job.rows, full ? job.rows : count}),
      new_result(context, wanted[1], component_of(job.dtype), job.batch, {count}),
      new_result(context, wanted[2], job.dtype, job.batch,
                 {full ? job.columns : count, job.columns})};
  if (std::ranges::none_of(results, [](const Ref<Tensor>& x) { return x && x->size() > 0; }))
    return results;
  const SvdProblem problem{
      matrix, {results[0].get(), results[1].get(), results[2].get()}, full, relative};
  if (takes_lanes(context, matrix)) {
    run_in_lanes(context, matrix, problem.results, &Kernels::svd,
                 {.full = full, .relative = relative});
  } else {
    for_each_matrix<Svd>(context, job, problem);
  }
  return results;
}

struct PinvProblem {
  const View& matrix;
  double tolerance;
  const Tensor& result;
};

template <class T>
class Pinv {
 public:
  Pinv(Arena& arena, const PinvProblem& problem)
      : problem_(problem),
        gesdd_(arena,
               {row_count(problem.matrix), column_count(problem.matrix), true, true, false}) {}

  Outcome run(const Blas& blas, const BatchItem& item) {
    if (!gesdd_.run(blas, matrix_of(item, problem_.matrix), problem_.matrix.dtype, true))
      return Outcome::not_finite;
    const Range kept{0, gesdd_.rank(problem_.tolerance)};
    const Matrix<T> u = gesdd_.u().slice(kept);
    const Matrix<T> v = gesdd_.v().slice(kept);
    // Neither side overflows with half of the scale.
    const int half = gesdd_.exponent / 2;
    Auxiliary<T>::scale(blas, u, power_of_two(-half));
    for (int64_t k = 0; k < kept.end; ++k)
      Auxiliary<T>::scale(blas, v.slice({k, k + 1}),
                          shifted(1 / gesdd_.values[k], half - gesdd_.exponent));

    // A row-major result is the transpose of a column-major one.
    const Matrix<T> transpose{entry_of<T>(item, problem_.result, u.rows * v.rows), u.rows, v.rows,
                              u.rows};
    blas.multiply(transpose, Update::assign, {u.tile(), u.rows, u.columns, true},
                  {v.tile().transposed(), v.columns, v.rows, false});
    return std::isfinite(magnitudes_of(blas.context(), dtype_of<T>(), transpose.tile().start,
                                       sizeof(T), u.rows * v.rows)
                             .greatest)
               ? Outcome::done
               : Outcome::overflowed;
  }

 private:
  const PinvProblem& problem_;
  Gesdd<T> gesdd_;
};

}  // namespace

std::array<Ref<Tensor>, 3> svd(Context& context, const View& matrix, uint32_t flags,
                               std::array<bool, 3> wanted) {
  require_known_flags(flags, TSR_FULL_MATRICES);
  return decompose(context, matrix, wanted, flags != 0, false);
}

Ref<Tensor> relative_singular_values(Context& context, const View& matrix) {
  return decompose(context, matrix, {false, true, false}, false, true)[1];
}

Ref<Tensor> pinv(Context& context, const View& matrix, double tolerance) {
  const Job job = job_for(matrix, true);
  tolerance = resolve_tolerance(tolerance, matrix.dtype, matrix);
  Ref<Tensor> result = new_result(context, true, job.dtype, job.batch, {job.columns, job.rows});
  if (result->size() == 0) return result;
  if (takes_lanes(context, matrix)) {
    run_in_lanes(context, matrix, {result.get(), nullptr, nullptr}, &Kernels::pinv,
                 {.tolerance = tolerance});
  } else {
    for_each_matrix<Pinv>(context, job, PinvProblem{matrix, tolerance, *result});
  }
  return result;
}

}  // namespace tensor::linalg
