// Ranks, norms and condition numbers.

#include <algorithm>
#include <cmath>

#include "linalg/dense/dense.h"
#include "linalg/parts.h"
#include "linalg/svd/svd.h"
#include "linalg/workspace/auxiliary.h"
#include "linalg/workspace/driver.h"
#include "ops/copy.h"
#include "ops/reduce.h"

namespace tensor::linalg {
namespace {

// Writes measure(a matrix's singular values as a span of floats) to each element of `result`.
template <class Measure>
void summarize(const Context& context, const Tensor& values, const Tensor& result,
               const Measure& measure) {
  const int64_t count = values.shape.back();
  const auto run = [&]<class Real>(Real) {
    using Answer = decltype(measure(std::span<const Real>()));
    using Stored = std::conditional_t<std::is_integral_v<Answer>, Answer, Real>;
    for_each_part(context, result.size(), kCheckedElements / (count + 1) + 1, [&](Range some) {
      for (int64_t i = some.begin; i < some.end; ++i)
        result.as<Stored>()[i] = static_cast<Stored>(
            measure(std::span<const Real>(values.as<Real>() + i * count, count)));
    });
  };
  values.dtype == DType::float32 ? run(float{}) : run(double{});
}

// A norm of the matrix whose singular values are `of` each of these.
template <class Values, class Map>
double norm_from(const Values& values, tsr_norm norm, const Map& of) {
  double total = 0;
  for (const double value : values) {
    const double term = of(value);
    total = norm == TSR_NORM_TWO ? std::max(total, term)
                                 : total + (norm == TSR_NORM_NUCLEAR ? term : term * term);
  }
  return norm == TSR_NORM_FROBENIUS ? std::sqrt(total) : total;
}

struct Scaling {
  const View& matrix;
  const Tensor& result;
};

// Takes each matrix's largest part near 1, so that its inverse is in range.
template <class T>
class Normalizer {
 public:
  Normalizer(Arena& arena, const Scaling& problem)
      : problem_(problem),
        a_(arena.matrix<T>(row_count(problem.matrix), row_count(problem.matrix))) {}

  Outcome run(const Blas& blas, const BatchItem& item) const {
    blas.load(matrix_of(item, problem_.matrix), problem_.matrix.dtype, a_);
    if (!Auxiliary<T>::normalize(blas, a_)) return Outcome::not_finite;
    blas.store(a_, entry_of<T>(item, problem_.result, a_.rows * a_.rows), a_.rows);
    return Outcome::done;
  }

 private:
  const Scaling& problem_;
  Matrix<T> a_;
};

void cond_by_inverse(Context& context, const View& matrix, tsr_norm norm, const Tensor& result) {
  const Job job{result.shape, factored_as(matrix.dtype), row_count(matrix), row_count(matrix), 0.1};
  const Ref<Tensor> scaled = Tensor::empty(context.heap(), job.dtype, matrix.shape);
  Ref<Tensor> norms;
  {
    const Unreported unreported(context);
    for_each_matrix<Normalizer>(context, job, Scaling{matrix, *scaled});
    norms = tensor::matrix_norm(context, *scaled, norm, 0);
  }
  inv_into(context, *scaled, TSR_NAN_IF_SINGULAR, *scaled);
  const Ref<Tensor> of_inverses = tensor::matrix_norm(context, *scaled, norm, 0);
  const auto run = [&]<class Real>(Real) {
    for (int64_t i = 0; i < result.size(); ++i) {
      const Real product = norms->as<Real>()[i] * of_inverses->as<Real>()[i];
      result.as<Real>()[i] = std::isnan(product) ? std::numeric_limits<Real>::infinity() : product;
    }
  };
  result.dtype == DType::float32 ? run(float{}) : run(double{});
}

}  // namespace

Ref<Tensor> matrix_rank(Context& context, const View& matrix, double tolerance) {
  require_matrices(matrix, "matrix");
  tolerance = resolve_tolerance(tolerance, matrix.dtype, matrix);
  Ref<Tensor> ranks = new_result(context, true, DType::int64, batch_axes(matrix, 2).shape, {});
  summarize(context, *relative_singular_values(context, matrix), *ranks,
            [&](auto values) -> int64_t {
              return std::ranges::count_if(
                  values, [&](double value) { return value > tolerance * values[0]; });
            });
  return ranks;
}

Ref<Tensor> cond(Context& context, const View& matrix, tsr_norm norm) {
  if (norm < TSR_NORM_FROBENIUS || norm > TSR_NORM_NUCLEAR)
    fail(TSR_INVALID_ARGUMENT, "unknown norm ", norm);
  if (norm == TSR_NORM_TWO) {
    require_matrices(matrix, "matrix");
  } else {
    require_squares(matrix, "matrix");
  }
  if (row_count(matrix) == 0 || column_count(matrix) == 0)
    fail(TSR_SHAPE_MISMATCH, "matrix ", matrix.shape, " is empty, and has no condition number");
  Ref<Tensor> result = new_result(context, true, component_of(factored_as(matrix.dtype)),
                                  batch_axes(matrix, 2).shape, {});
  if (result->size() == 0) return result;
  if (norm == TSR_NORM_ONE || norm == TSR_NORM_INFINITY) {
    cond_by_inverse(context, matrix, norm, *result);
    return result;
  }
  summarize(context, *relative_singular_values(context, matrix), *result, [&](auto values) {
    const double largest = values.front();
    const double least = values.back();
    if (least == 0) return std::numeric_limits<double>::infinity();
    return largest / least *
           norm_from(values, norm, [&](double value) { return value / largest; }) *
           norm_from(values, norm, [&](double value) { return least / value; });
  });
  return result;
}

Ref<Tensor> matrix_norm(Context& context, const View& x, tsr_norm norm, uint32_t flags) {
  if (norm != TSR_NORM_TWO && norm != TSR_NORM_NUCLEAR)
    return tensor::matrix_norm(context, x, norm, flags);
  require_known_flags(flags, TSR_KEEP_DIMS);
  require_matrices(x, "x");
  const Ref<Tensor> values = svd(context, x, 0, {false, true, false})[1];
  const Extents batch = batch_axes(x, 2).shape;
  Ref<Tensor> result = flags != 0 ? new_result(context, true, values->dtype, batch, {1, 1})
                                  : new_result(context, true, values->dtype, batch, {});
  summarize(context, *values, *result,
            [&](auto each) { return norm_from(each, norm, [](double value) { return value; }); });
  return is_half(x.dtype) ? cast(context, *result, x.dtype) : result;
}

}  // namespace tensor::linalg
