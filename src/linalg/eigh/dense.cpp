// Dense Hermitian eigenproblems, standard and generalised.

#include <algorithm>

#include "linalg/dense/blocked.h"
#include "linalg/eigh/results.h"

namespace tensor::linalg {
namespace {

constexpr double kCost = 6;

struct Problem {
  const View& a;
  const View* b;
  bool upper;
  const EighResults& results;
  size_t potrf_bytes;
};

template <class T>
class DenseEigh {
 public:
  DenseEigh(Arena& arena, const Problem& problem)
      : problem_(problem), heevd_(arena, problem.results.selection) {
    if (problem.b == nullptr) return;
    root_ = arena.matrix<T>(heevd_.matrix.rows, heevd_.matrix.rows);
    exponents_ = arena.take<int>(root_.rows);
    arena.want_spare(static_cast<int64_t>(problem.potrf_bytes));
  }

  Outcome run(const Blas& blas, const BatchItem& item) {
    const Matrix<T>& a = heevd_.matrix;
    const Matrix<T>& vectors = heevd_.tridiagonal.vectors;
    load(blas, item, problem_.a, a);
    int exponent = 0;
    if (problem_.b != nullptr) {
      const Outcome outcome = reduce(blas, item, exponent);
      if (outcome != Outcome::done) return outcome;
    }
    const std::optional<int> size = Auxiliary<T>::normalize(blas, a);
    if (!size) return problem_.b != nullptr ? Outcome::b_not_definite : Outcome::not_finite;
    if (!heevd_.run(blas)) return Outcome::not_converged;

    if (problem_.b != nullptr) {
      Auxiliary<T>::trsm(blas, root_, false, vectors);
      for (int64_t j = 0; j < vectors.columns; ++j) {
        for (int64_t i = 0; i < vectors.rows; ++i)
          vectors(i, j) *= narrow<ComponentOf<T>>(power_of_two(-exponents_[i]));
      }
    }
    problem_.results.write(blas, item, heevd_.tridiagonal.values, exponent + *size, vectors);
    return Outcome::done;
  }

 private:
  void load(const Blas& blas, const BatchItem& item, const View& x, const Matrix<T>& to) const {
    const Operand given = matrix_of(item, x);
    blas.load(problem_.upper ? adjoint(given) : given, x.dtype, to);
    Auxiliary<T>::mirror(blas, to);
  }

  // x = D^-1 x D^-1 / 2^exponent, where D takes B's diagonal to about 1.
  void equilibrate(const Blas& blas, const Matrix<T>& x, int exponent) const {
    blas.for_each_column(x.columns, 8 * x.rows * sizeof(T), [&](Range some, const Blas&) {
      for (int64_t j = some.begin; j < some.end; ++j) {
        for (int64_t i = 0; i < x.rows; ++i)
          x(i, j) = narrow<T>(shifted(x(i, j), -exponents_[i] - exponents_[j] - exponent));
      }
    });
  }

  // hegst: with B = D R^H R D, A becomes (R D)^-H A (R D)^-1, less a power of two.
  Outcome reduce(const Blas& blas, const BatchItem& item, int& exponent) const {
    const Unreported unreported(blas.context());
    const Matrix<T>& a = heevd_.matrix;
    const int64_t n = a.rows;
    load(blas, item, *problem_.b, root_);
    if (std::isnan(Auxiliary<T>::largest(blas, a))) return Outcome::not_finite;
    if (std::isnan(Auxiliary<T>::largest(blas, root_))) return Outcome::b_not_finite;
    for (int64_t j = 0; j < n; ++j)
      exponents_[j] = exponent_of<T>(std::sqrt(rough_abs(root_(j, j))));
    exponent = std::numeric_limits<int>::min();
    for (int64_t j = 0; j < n; ++j) {
      for (int64_t i = j; i < n; ++i)
        exponent = std::max(
            exponent, exponent_of<double>(rough_abs(a(i, j))) - exponents_[i] - exponents_[j]);
    }
    equilibrate(blas, a, exponent);
    equilibrate(blas, root_, 0);

    // Potrf takes rows for our columns, so it leaves R above the diagonal as we see it.
    Team team = blas.team();
    team.scratch = blas.spare();
    Potrf(blas.context(), dtype_of<T>(), n).run(team, root_.tile().transposed(), nullptr);
    for (int64_t j = 0; j < n; ++j) {
      if (!(std::real(root_(j, j)) > std::sqrt(default_tolerance(dtype_of<T>(), n))))
        return Outcome::b_not_definite;
    }
    Auxiliary<T>::trsm(blas, root_, true, a);
    Auxiliary<T>::take_adjoint(blas, a);
    Auxiliary<T>::trsm(blas, root_, true, a);
    Auxiliary<T>::mirror(blas, a);
    return Outcome::done;
  }

  const Problem& problem_;
  Heevd<T> heevd_;
  Matrix<T> root_{};
  int* exponents_ = nullptr;
};

}  // namespace

Eigenpairs eigh(Context& context, const View& matrix, const EighRequest& request) {
  require_known_flags(request.flags, TSR_UPPER);
  require_squares(matrix, "matrix");
  const Job job{batch_axes(matrix, 2).shape, factored_as(matrix.dtype), row_count(matrix),
                row_count(matrix), kCost};
  const EighResults results(context, job.batch, job.rows, job.dtype, request);
  if (results.is_empty()) return results.tensors;
  const bool upper = request.flags == TSR_UPPER;
  if (takes_lanes(context, matrix)) {
    run_in_lanes(context, matrix, {results.tensors[1].get(), results.tensors[0].get(), nullptr},
                 &kernels::SmallDecompositionKernels::eigh,
                 {.upper = upper, .wanted = results.selection.wanted});
  } else {
    for_each_matrix<DenseEigh>(context, job, Problem{matrix, nullptr, upper, results, 0});
  }
  return results.tensors;
}

Eigenpairs eigh_generalized(Context& context, const View& a, const View& b,
                            const EighRequest& request) {
  require_known_flags(request.flags, TSR_UPPER);
  require_squares(a, "a");
  require_squares(b, "b");
  const int64_t order = row_count(a);
  if (row_count(b) != order)
    fail(TSR_SHAPE_MISMATCH, "a ", a.shape, " and b ", b.shape, " differ in order");
  const Dims batch = broadcast_batches({"a", a, 2}, {"b", b, 2});
  const Job job{batch, factored_as(promote(a.dtype, b.dtype)), order, order, kCost};
  const EighResults results(context, batch, order, job.dtype, request);
  if (results.is_empty()) return results.tensors;
  for_each_matrix<DenseEigh>(context, job,
                             Problem{a, &b, request.flags == TSR_UPPER, results,
                                     Potrf(context, job.dtype, order).scratch_bytes()});
  return results.tensors;
}

}  // namespace tensor::linalg
