// Solves and products with QR factors that were kept.

#include <algorithm>
#include <limits>

#include "linalg/qr/qr.h"
#include "linalg/qr/sides.h"
#include "linalg/qr/tsqr.h"
#include "ops/copy.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"

namespace tensor::linalg {
namespace {

struct Problem {
  const QrFactor& factor;
  const RightHandSides& sides;
  bool solves;
  bool adjoint;
};

template <class T>
class Geqrs {
 public:
  Geqrs(Arena& arena, const Problem& problem)
      : problem_(problem),
        x_(arena.matrix<T>(problem.factor.rows(), problem.sides.width())),
        exponents_(arena.take<int>(x_.columns)),
        reordered_(arena.take<T>(problem.factor.columns())),
        row_exponents_(arena.take<int>(problem.factor.columns())) {
    Arena elsewhere;
    room_ = Tsqr<T>(elsewhere, x_.rows, problem.factor.columns()).reserve(arena, x_.columns);
  }

  Outcome run(const Blas& blas, const BatchItem& item) const {
    const Tensor& kept = *problem_.factor.memory;
    Arena memory(entry_of<std::byte>(item, kept, kept.shape.back()));
    const Tsqr<T> qr(memory, x_.rows, problem_.factor.columns());
    const bool is_fit = problem_.solves && !problem_.adjoint;
    for (int64_t j = 0; j < qr.r().columns; ++j) row_exponents_[qr.source(j)] = qr.exponent(j);
    return problem_.sides.for_each(
        blas, item, x_, exponents_,
        [&](const Matrix<T>& x) {
          if (!problem_.solves) return qr.apply(blas, x, room_, problem_.adjoint);
          if (is_fit) {
            fit(blas, qr, x);
          } else {
            find_shortest(blas, qr, x);
          }
        },
        is_fit ? row_exponents_ : nullptr);
  }

 private:
  // x = P R^-1 Q^H x
  void fit(const Blas& blas, const Tsqr<T>& qr, const Matrix<T>& x) const {
    const int64_t n = qr.r().columns;
    qr.apply(blas, x, room_, true);
    Auxiliary<T>::trsm(blas, qr.r(), false, x.corner(n, x.columns));
    for (int64_t j = 0; j < x.columns && problem_.factor.is_pivoted; ++j) {
      std::copy_n(x.column(j), n, reordered_);
      for (int64_t i = 0; i < n; ++i) x(qr.source(i), j) = reordered_[i];
    }
  }

  // x = Q R^-H P^T x. The rows take the columns' scales, and then each column a new one.
  void find_shortest(const Blas& blas, const Tsqr<T>& qr, const Matrix<T>& x) const {
    const int64_t n = qr.r().columns;
    for (int64_t j = 0; j < x.columns && n > 0; ++j) {
      std::copy_n(x.column(j), n, reordered_);
      int highest = std::numeric_limits<int>::min() / 2;
      for (int64_t i = 0; i < n; ++i) {
        if (reordered_[i] != T(0))
          highest =
              std::max(highest, exponent_of<double>(rough_abs(reordered_[i])) - row_exponents_[i]);
      }
      if (highest == std::numeric_limits<int>::min() / 2) continue;
      for (int64_t i = 0; i < n; ++i)
        x(i, j) = narrow<T>(shifted(reordered_[qr.source(i)], -qr.exponent(i) - highest));
      exponents_[j] += highest;
    }
    Auxiliary<T>::trsm(blas, qr.r(), true, x.corner(n, x.columns));
    qr.apply(blas, x, room_, false);
  }

  const Problem& problem_;
  Matrix<T> x_;
  int* exponents_;
  T* reordered_;
  int* row_exponents_;
  std::byte* room_;
};

struct Request {
  const QrFactor& factor;
  const char* name;
  bool solves;
  bool adjoint;

  int64_t given_rows() const { return solves && adjoint ? factor.columns() : factor.rows(); }
  int64_t result_rows() const { return solves && !adjoint ? factor.columns() : factor.rows(); }
  View matrices() const { return {nullptr, factor.dtype(), factor.shape(), factor.shape()}; }
};

Ref<Tensor> in_own_dtype(Context& context, const Request& request, const View& x) {
  const QrFactor& factor = request.factor;
  const RightHandSides sides(context, {"factor", request.matrices(), 2}, request.given_rows(),
                             request.result_rows(), request.name, x, factor.dtype());
  if (sides.width() == 0) return sides.result();
  const double cost = 2 * sides.columns_each() / static_cast<double>(factor.columns() + 1);
  for_each_matrix<Geqrs>(context,
                         {sides.batch(), factor.dtype(), factor.rows(), factor.columns(), cost},
                         Problem{factor, sides, request.solves, request.adjoint});
  return sides.result();
}

// A wider x is brought into the factor's range, column by column.
Ref<Tensor> in_own_kind(Context& context, const Request& request, const View& x) {
  const DType dtype = request.factor.dtype();
  if (x.rank() == 0 || promote(dtype, x.dtype) == dtype) return in_own_dtype(context, request, x);
  Ref<Tensor> sizes;
  Ref<Tensor> scaled;
  {
    const Unreported unreported(context);
    const int32_t down = x.rank() > 1 ? -2 : -1;
    double least = std::numeric_limits<double>::min();
    sizes = vector_norm(context, x, std::span(&down, 1), std::numeric_limits<double>::infinity(),
                        TSR_KEEP_DIMS);
    sizes = binary(context, TSR_MAXIMUM, View(*sizes),
                   {reinterpret_cast<std::byte*>(&least), DType::float64, {}, {}});
    scaled = binary(context, TSR_DIVIDE, x, View(*sizes));
  }
  return binary(context, TSR_MULTIPLY, View(*in_own_dtype(context, request, *scaled)),
                View(*sizes));
}

// Real factors take the two parts of a complex x in turn.
Ref<Tensor> answer(Context& context, const Request& request, const View& x) {
  if (!is_complex(x.dtype) || is_complex(request.factor.dtype()))
    return in_own_kind(context, request, x);
  const auto part_of = [](const View& z, int64_t index) {
    Layout part(z);
    part.dtype = component_of(z.dtype);
    part.data += z.size() > 0 ? index * size_of(part.dtype) : 0;
    for (int64_t& stride : part.strides) stride *= 2;
    return part;
  };
  Ref<Tensor> result;
  for (const int index : {0, 1}) {
    const Phase phase(context, index * 0.5, index * 0.5 + 0.5);
    const Ref<Tensor> part = in_own_kind(context, request, part_of(x, index));
    if (!result) result = Tensor::empty(context.heap(), promote(part->dtype, x.dtype), part->shape);
    const Unreported unreported(context);
    transfer(context, *part, part_of(*result, index));
  }
  return result;
}

void require_independent_columns(const QrFactor& factor) {
  if (factor.rows() < factor.columns()) {
    fail(TSR_SINGULAR, "the factor ", factor.shape(),
         " has more columns than rows; use tsr_lstsq, or factor the "
         "adjoint and pass TSR_ADJOINT");
  }
  const double least = default_tolerance(factor.dtype(), 1) / 2;
  for (int64_t position = 0; position < factor.rconds->size() / 2; ++position) {
    if (factor.rconds->as<double>()[2 * position + 1] > least) continue;
    fail(TSR_SINGULAR, "the columns of ", matrix_name(factor.batch(), position),
         " are dependent to working precision; use tsr_lstsq");
  }
}

}  // namespace

Ref<Tensor> factor_apply_q(Context& context, const QrFactor& factor, const View& x,
                           uint32_t flags) {
  require_known_flags(flags, TSR_ADJOINT);
  return answer(context, {factor, "x", false, flags != 0}, x);
}

Ref<Tensor> factor_solve(Context& context, const QrFactor& factor, const View& rhs,
                         uint32_t flags) {
  require_known_flags(flags, TSR_ADJOINT);
  require_independent_columns(factor);
  return answer(context, {factor, "rhs", true, flags != 0}, rhs);
}

// The whole answer comes first, since any part of it may fail.
void factor_solve_into(Context& context, const QrFactor& factor, const View& rhs, uint32_t flags,
                       Tensor& result) {
  result.require_writable();
  require_castable(promote(factor.dtype(), rhs.dtype), result.dtype);
  const Ref<Tensor> solution = factor_solve(context, factor, rhs, flags);
  result.require_writable(solution->shape);
  transfer(context, *solution, result);
}

}  // namespace tensor::linalg
