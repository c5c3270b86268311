// Least squares by QR. The SVD comes in only when R's inverse cannot vouch for full rank.

#include <algorithm>
#include <optional>

#include "linalg/qr/sides.h"
#include "linalg/svd/shortest.h"
#include "linalg/svd/svd.h"

namespace tensor::linalg {
namespace {

// The rank of a matrix that is left for a pass with more memory.
constexpr int64_t kUndecided = -1;

struct Problem {
  const View& matrix;
  bool adjoint;
  int64_t rows;
  int64_t columns;
  double tolerance;
  DType coarser;  // of the matrix and the solution, whose rounding it is that counts
  const RightHandSides& sides;
  const Tensor& ranks;
  bool has_svd;
};

template <class T>
class Lstsq {
 public:
  Lstsq(Arena& arena, const Problem& problem)
      : problem_(problem),
        qr_(arena, problem.rows, problem.columns),
        x_(arena.matrix<T>(std::max(problem.rows, problem.columns), problem.sides.width())),
        room_(qr_.reserve(arena, x_.columns)),
        side_exponents_(arena.take<int>(x_.columns)),
        exponents_(arena.take<int>(problem.columns)),
        lengths_(arena.take<double>(problem.columns)),
        spare_(arena.matrix<T>(qr_.r().rows, problem.columns)) {
    if constexpr (kIsWide) {
      if (problem.has_svd)
        shortest_.emplace(arena, spare_.rows, spare_.columns, x_.columns, problem.coarser);
    }
  }

  Outcome run(const Blas& blas, const BatchItem& item) {
    int64_t& rank = *entry_of<int64_t>(item, problem_.ranks, 1);
    if (rank != kUndecided) return Outcome::done;
    const Matrix<T>& r = qr_.r();
    const auto n = static_cast<double>(r.columns);
    const double solving = 2 * problem_.sides.columns_each();
    const double judging = shortest_ ? 8 * n * n / static_cast<double>(x_.rows + 1) : 0;
    Phases phases(blas.context(), n + judging + solving + 1);
    phases.next(n);
    const Operand given = matrix_of(item, problem_.matrix);
    if (!qr_.load(blas, problem_.adjoint ? adjoint(given) : given, problem_.matrix.dtype))
      return Outcome::not_finite;
    qr_.factor(blas, false);
    for (int64_t j = 0; j < r.columns; ++j) {
      lengths_[j] = Auxiliary<T>::length(blas, r.column(j), {0, std::min(j + 1, r.rows)});
      exponents_[j] = qr_.exponent(j);
    }

    phases.next(judging);
    if (is_surely_full(blas)) {
      rank = r.columns;
    } else if (!shortest_) {
      return Outcome::done;
    } else if constexpr (kIsWide) {
      blas.copy(r, spare_);
      for (int64_t j = 0; j < r.columns; ++j)
        Auxiliary<T>::scale(blas, spare_.slice({j, j + 1}), shrink(j));
      rank = shortest_->prepare(blas, spare_, problem_.tolerance, lengths_, exponents_);
    }

    phases.next(solving);
    const auto solve = [&](const Matrix<T>& x) {
      qr_.apply(blas, x.corner(problem_.rows, x.columns), room_, true);
      if (rank == r.columns)
        return Auxiliary<T>::trsm(blas, r, false, x.corner(r.columns, x.columns));
      if constexpr (kIsWide) {
        shortest_->solve(blas, x);
        for (int64_t j = 0; j < x.columns; ++j) {
          for (int64_t i = 0; i < r.columns; ++i) x(i, j) *= shrink(i);
        }
      }
    };
    return problem_.sides.for_each(blas, item, x_, side_exponents_, solve, exponents_);
  }

 private:
  static constexpr bool kIsWide = std::is_same_v<T, WideOf<T>>;

  double shrink(int64_t column) const { return lengths_[column] > 0 ? 1 / lengths_[column] : 0; }

  // With columns of length 1, the Frobenius norms of R and its inverse bound the condition number.
  bool is_surely_full(const Blas& blas) const {
    const Matrix<T>& r = qr_.r();
    if (r.rows < r.columns) return false;
    Auxiliary<T>::trtri(blas, r, spare_);
    double squares = 0;
    for (int64_t j = 0; j < r.columns; ++j) {
      for (int64_t i = 0; i <= j; ++i) squares += squared(spare_(i, j)) * squared(lengths_[i]);
    }
    // A tolerance below rounding would trust an inverse that has no digits.
    const double bound = std::sqrt(squares * static_cast<double>(r.columns));
    return bound * std::max(2 * problem_.tolerance, kEpsilon<T>) < 1;
  }

  const Problem& problem_;
  Tsqr<T> qr_;
  Matrix<T> x_;
  std::byte* room_;
  int* side_exponents_;
  int* exponents_;
  double* lengths_;
  Matrix<T> spare_;  // R's inverse, and then R with columns of length 1
  std::optional<ShortestSolution<WideOf<T>>> shortest_;
};

}  // namespace

std::array<Ref<Tensor>, 2> lstsq(Context& context, const View& matrix, const View& rhs,
                                 double tolerance, uint32_t flags) {
  require_known_flags(flags, TSR_ADJOINT);
  require_matrices(matrix, "matrix");
  const bool adjoint = flags != 0;
  const int64_t rows = adjoint ? column_count(matrix) : row_count(matrix);
  const int64_t columns = adjoint ? row_count(matrix) : column_count(matrix);
  const DType dtype = factored_as(promote(matrix.dtype, rhs.dtype));
  const DType coarser = component_of(dtype) == DType::float32 ? dtype : factored_as(matrix.dtype);
  tolerance = resolve_tolerance(tolerance, coarser, matrix);
  const RightHandSides sides(context, {"matrix", matrix, 2}, rows, columns, "rhs", rhs, dtype);
  const Ref<Tensor> ranks =
      Tensor::zeros(context.heap(), DType::int64, batch_axes(matrix, 2).shape);
  if (matrix.size() == 0)
    return {Tensor::zeros(context.heap(), dtype, sides.result()->shape), ranks};

  // The SVD is in double precision, whose range the columns' units need. The first pass has it if
  // that costs little, or it is sure to be needed.
  constexpr int64_t kSquaresOfSvd = 8;
  constexpr int64_t kSmallOrder = 64;
  const DType wide = promote(dtype, DType::float64);
  const bool is_cheap = dtype == wide && columns <= std::max(kSmallOrder, rows / kSquaresOfSvd);
  Problem problem{matrix,  adjoint,   rows,
                  columns, tolerance, coarser,
                  sides,   *ranks,    rows < columns || is_cheap};
  const double cost = 1.5 + 2 * sides.columns_each() / static_cast<double>(columns);
  const std::span<int64_t> found(ranks->as<int64_t>(), ranks->size());
  std::ranges::fill(found, kUndecided);
  for (; std::ranges::find(found, kUndecided) != found.end(); problem.has_svd = true)
    for_each_matrix<Lstsq>(
        context, {sides.batch(), problem.has_svd ? wide : dtype, rows, columns, cost}, problem);
  return {sides.result(), ranks};
}

}  // namespace tensor::linalg
