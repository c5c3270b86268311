#include "linalg/workspace/auxiliary.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "kernels/linalg/small_decompositions.h"
#include "linalg/parts.h"

namespace tensor::linalg {
namespace {

// Triangles up to this order are solved an element at a time.
constexpr int64_t kPlainOrder = 8;
// An inverse is solved for this many columns at a time, each only down to the diagonal.
constexpr int64_t kInvertedColumns = 96;
// Mirror images are written in squares of this side.
constexpr int64_t kMirroredSide = 16;

// Calls visit(i, j) for each i > j.
template <class Visit>
void for_each_below(const Context& context, int64_t order, const Visit& visit) {
  for (int64_t left = 0; left < order; left += kMirroredSide) {
    for (int64_t i = left + 1; i < order; ++i) {
      for (int64_t j = left; j < std::min(left + kMirroredSide, i); ++j) visit(i, j);
    }
    context.checkpoint();
  }
}

}  // namespace

template <class T>
double Auxiliary<T>::largest(const Blas& blas, const Matrix<T>& a) {
  double most = 0;
  for (int64_t j = 0; j < a.columns; ++j) {
    for (int64_t i = 0; i < a.rows; i += kCheckedElements) {
      const double part =
          blas.columns<T>().largest(a.column(j), {i, std::min(i + kCheckedElements, a.rows)});
      if (std::isnan(part)) return part;
      most = std::max(most, part);
      if (i > 0 || j % kCheckedRows == kCheckedRows - 1) blas.context().checkpoint();
    }
  }
  return most;
}

template <class T>
void Auxiliary<T>::scale(const Blas& blas, const Matrix<T>& a, double factor) {
  for (int64_t j = 0; j < a.columns && factor != 1; ++j) {
    for (int64_t i = 0; i < a.rows; i += kCheckedElements) {
      blas.columns<T>().scale(a.column(j), {i, std::min(i + kCheckedElements, a.rows)},
                              narrow<T>(factor));
      if (i > 0 || j % kCheckedRows == kCheckedRows - 1) blas.context().checkpoint();
    }
  }
}

template <class T>
std::optional<int> Auxiliary<T>::normalize(const Blas& blas, const Matrix<T>& a, int height) {
  const double most = largest(blas, a);
  if (std::isnan(most)) return {};
  const int exponent = exponent_of<T>(most * power_of_two(-height));
  scale(blas, a, power_of_two(-exponent));
  return exponent;
}

template <class T>
bool Auxiliary<T>::normalize_columns(const Blas& blas, const Matrix<T>& a, int* exponents,
                                     int height) {
  std::atomic<bool> is_finite = true;
  blas.for_each_column(a.columns, a.rows * sizeof(T), [&](Range some, const Blas& worker) {
    for (int64_t j = some.begin; j < some.end; ++j) {
      const std::optional<int> exponent = normalize(worker, a.slice({j, j + 1}), height);
      if (!exponent) is_finite = false;
      exponents[j] = exponent.value_or(0);
    }
  });
  return is_finite;
}

template <class T>
double Auxiliary<T>::length(const Blas& blas, const T* x, Range rows) {
  const double squares = blas.columns<T>().sum_of_squares(x, rows);
  if (squares >= kTinySquares<T>) return std::sqrt(squares);
  const double most = blas.columns<T>().largest(x, rows);
  if (most == 0) return 0;
  const double unit = power_of_two(exponent_of<T>(most));
  double sum = 0;
  for (int64_t i = rows.begin; i < rows.end; ++i) sum += squared(WideOf<T>(x[i]) / unit);
  return std::sqrt(sum) * unit;
}

template <class T>
T Auxiliary<T>::fix_sign(const Blas& blas, T* x, int64_t count) {
  const double part = blas.columns<T>().largest(x, {0, count});
  if (!(part > 0)) return 1;
  const double shrink = power_of_two(-exponent_of<T>(part));
  const auto square = [&](int64_t i) { return squared(WideOf<T>(x[i]) * shrink); };
  double most = squared(part * shrink);
  for (int64_t i = 0; i < count && kIsComplex<T>; ++i) most = std::max(most, square(i));
  int64_t leader = 0;
  while (square(leader) < most * kernels::kTiedSquares) ++leader;

  const T phase = narrow<T>(WideOf<T>(conjugate(x[leader])) * shrink / std::sqrt(square(leader)));
  if (phase != T(1)) blas.columns<T>().scale(x, {0, count}, phase);
  x[leader] = std::real(x[leader]);
  return phase;
}

template <class T>
void Auxiliary<T>::fix_signs(const Blas& blas, const Matrix<T>& vectors) {
  blas.for_each_column(vectors.columns, 4 * vectors.rows * sizeof(T), [&](Range some, const Blas&) {
    for (int64_t j = some.begin; j < some.end; ++j) fix_sign(blas, vectors.column(j), vectors.rows);
  });
}

template <class T>
void Auxiliary<T>::mirror(const Blas& blas, const Matrix<T>& a) {
  for (int64_t j = 0; j < a.rows; ++j) a(j, j) = std::real(a(j, j));
  for_each_below(blas.context(), a.rows,
                 [&](int64_t i, int64_t j) { a(j, i) = conjugate(a(i, j)); });
}

template <class T>
void Auxiliary<T>::take_adjoint(const Blas& blas, const Matrix<T>& a) {
  for (int64_t j = 0; j < a.rows; ++j) a(j, j) = conjugate(a(j, j));
  for_each_below(blas.context(), a.rows, [&](int64_t i, int64_t j) {
    a(j, i) = conjugate(std::exchange(a(i, j), conjugate(a(j, i))));
  });
}

// NOLINTBEGIN(misc-no-recursion): each level halves the order
template <class T>
void Auxiliary<T>::trsm(const Blas& blas, const Matrix<T>& r, bool is_adjoint, const Matrix<T>& x) {
  const int64_t order = r.columns;
  if (order <= kPlainOrder) {
    for (int64_t step = 0; step < order; ++step) {
      const int64_t i = is_adjoint ? step : order - 1 - step;
      const Range solved = is_adjoint ? Range{0, i} : Range{i + 1, order};
      T row[kPlainOrder];
      for (int64_t k = solved.begin; k < solved.end; ++k)
        row[k] = is_adjoint ? conjugate(r(k, i)) : r(i, k);
      for (int64_t j = 0; j < x.columns; ++j) {
        T sum = x(i, j);
        for (int64_t k = solved.begin; k < solved.end; ++k) sum -= row[k] * x(k, j);
        x(i, j) = sum / std::real(r(i, i));
      }
    }
    return blas.context().checkpoint();
  }
  const Range upper{0, round_up(order / 2, kPlainOrder)};
  const Range lower{upper.end, order};
  const Range first = is_adjoint ? upper : lower;
  const Range second = is_adjoint ? lower : upper;
  const Operand between = r.block(upper, lower);
  trsm(blas, r.block(first, first), is_adjoint, x.block(first, x.all_columns()));
  blas.multiply(x.block(second, x.all_columns()), Update::subtract,
                is_adjoint ? adjoint(between) : between, x.block(first, x.all_columns()));
  trsm(blas, r.block(second, second), is_adjoint, x.block(second, x.all_columns()));
}
// NOLINTEND(misc-no-recursion)

template <class T>
void Auxiliary<T>::trtri(const Blas& blas, const Matrix<T>& r, const Matrix<T>& inverse) {
  blas.set_identity(inverse);
  const auto order = static_cast<double>(r.columns);
  const Unreported unreported(blas.context());
  blas.for_each(
      ceil_divide(r.columns, kInvertedColumns),
      order * order * order / 6 * sizeof(T) * kNanosecondsPerTermByte,
      [&](Range parts, const Blas& worker) {
        for (int64_t part = parts.begin; part < parts.end; ++part) {
          const Range some = part_of(r.columns, kInvertedColumns, part);
          trsm(worker, r.corner(some.end, some.end), false, inverse.block({0, some.end}, some));
        }
      });
}

#define INSTANTIATE(T) template struct Auxiliary<T>;
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
