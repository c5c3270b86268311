// A few eigenvalues by bisection, and their vectors by inverse iteration.

#include <algorithm>
#include <array>
#include <cmath>

#include "linalg/eigh/band.h"
#include "linalg/parts.h"

namespace tensor::linalg {
namespace {

// Sturm sequences run side by side, to hide the latency of their divisions.
constexpr int64_t kSequences = 8;
// Enough to take the spectrum's width to a sixty-fourth of its rounding.
constexpr int kHalvings = 59;
constexpr double kLeastPivot = 0x1p-500;

// Two solves are enough, unless the start lacks the eigenvector.
constexpr int kSolves = 3;
// A shift lies this many roundings below its value. Once that is more than the values' errors, no
// shift in a cluster can take the vector of a later one.
constexpr std::array kBiases{2, 16, 128, 1024};

template <class T>
T element(const Matrix<T>& diagonals, int64_t i, int64_t j) {
  return i >= j ? diagonals(j, i - j) : conjugate(diagonals(i, j - i));
}

template <class T>
Range columns_of_row(const Matrix<T>& diagonals, int64_t i) {
  return {std::max<int64_t>(i + 1 - diagonals.columns, 0),
          std::min(i + diagonals.columns, diagonals.rows)};
}

// Gershgorin's bound on the eigenvalues' size.
template <class T>
double norm_of(const Matrix<T>& diagonals) {
  double norm = 0;
  for (int64_t i = 0; i < diagonals.rows; ++i) {
    const Range row = columns_of_row(diagonals, i);
    double sum = 0;
    for (int64_t j = row.begin; j < row.end; ++j) sum += rough_abs(element(diagonals, i, j));
    norm = std::max(norm, sum);
  }
  return norm;
}

template <class T>
double residual(const Matrix<T>& diagonals, double value, const T* x) {
  double squares = 0;
  for (int64_t i = 0; i < diagonals.rows; ++i) {
    const Range row = columns_of_row(diagonals, i);
    T sum = -value * x[i];
    for (int64_t j = row.begin; j < row.end; ++j) sum += element(diagonals, i, j) * x[j];
    squares += squared(sum);
  }
  return std::sqrt(squares);
}

using Shifts = std::array<double, kSequences>;

// How many eigenvalues lie below each shift.
Shifts count_below(const Context& context, const Matrix<double>& diagonals, const Shifts& shifts) {
  Shifts counts{};
  Shifts pivots;
  pivots.fill(1);
  for (int64_t i = 0; i < diagonals.rows; ++i) {
    const double diagonal = diagonals(i, 0);
    const double square = i > 0 ? squared(diagonals(i - 1, 1)) : 0;
#pragma omp simd
    for (int64_t k = 0; k < kSequences; ++k) {
      const double pivot = diagonal - shifts[k] - square / pivots[k];
      pivots[k] = std::abs(pivot) < kLeastPivot ? -kLeastPivot : pivot;
      counts[k] += pivots[k] < 0 ? 1 : 0;
    }
    if (i % kCheckedElements == 0) context.checkpoint();
  }
  return counts;
}

}  // namespace

void stebz(const Blas& blas, const Matrix<double>& diagonals, Range wanted, double* values) {
  const double norm = norm_of(diagonals);
  const auto steps =
      static_cast<double>(diagonals.rows) * static_cast<double>(wanted.size() * kHalvings);
  blas.for_each(ceil_divide(wanted.size(), kSequences), steps, [&](Range groups, const Blas&) {
    for (int64_t first = groups.begin * kSequences; first < groups.end * kSequences;
         first += kSequences) {
      Shifts middles{};
      double step = power_of_two(exponent_of<double>(norm) + 1);
      for (int halving = 0; halving < kHalvings && norm > 0; ++halving) {
        const Shifts counts = count_below(blas.context(), diagonals, middles);
        step /= 2;
        for (int64_t k = 0; k < kSequences; ++k)
          middles[k] += counts[k] > static_cast<double>(wanted.begin + first + k) ? -step : step;
      }
      std::copy_n(middles.begin(), std::min(kSequences, wanted.size() - first), values + first);
    }
  });
  // Rounding could put neighbours out of order.
  for (int64_t k = 1; k < wanted.size(); ++k) values[k] = std::max(values[k], values[k - 1]);
}

template <class T>
InverseIteration<T>::InverseIteration(Arena& arena, int64_t order, int64_t bandwidth, int64_t count)
    : vectors(arena.matrix<T>(order, count)),
      bandwidth_(bandwidth),
      lu_(arena.take<T>(checked_multiply(order, 3 * bandwidth + 1))),
      pivots_(arena.take<int64_t>(order)),
      dots_(arena.take<T>(count)) {}

// The diagonal is left as its reciprocals.
template <class T>
void InverseIteration<T>::factor(const Context& context, const Matrix<T>& diagonals, double shift,
                                 double least_pivot) const {
  const int64_t n = vectors.rows;
  clear(lu_, {0, n * (3 * bandwidth_ + 1)});
  for (int64_t i = 0; i < n; ++i) {
    const Range row = columns_of_row(diagonals, i);
    for (int64_t j = row.begin; j < row.end; ++j) lu(i, j) = element(diagonals, i, j);
    lu(i, i) -= shift;
  }
  for (int64_t k = 0; k < n; ++k) {
    const int64_t rows = std::min(k + bandwidth_ + 1, n);
    const int64_t columns = std::min(k + 2 * bandwidth_ + 1, n);
    int64_t pivot = k;
    for (int64_t i = k + 1; i < rows; ++i) {
      if (rough_abs(lu(i, k)) > rough_abs(lu(pivot, k))) pivot = i;
    }
    pivots_[k] = pivot;
    if (pivot != k) std::swap_ranges(&lu(k, k), &lu(k, columns), &lu(pivot, k));
    lu(k, k) = reciprocal_of_moderate(rough_abs(lu(k, k)) < least_pivot ? least_pivot : lu(k, k));
    for (int64_t i = k + 1; i < rows; ++i) {
      const T multiplier = lu(i, k) *= lu(k, k);
      for (int64_t j = k + 1; j < columns; ++j) lu(i, j) -= multiplier * lu(k, j);
    }
    if (k % kCheckedRows == 0) context.checkpoint();
  }
}

template <class T>
void InverseIteration<T>::solve(T* x) const {
  const int64_t n = vectors.rows;
  for (int64_t k = 0; k < n; ++k) {
    std::swap(x[k], x[pivots_[k]]);
    for (int64_t i = k + 1; i < std::min(k + bandwidth_ + 1, n); ++i) x[i] -= lu(i, k) * x[k];
  }
  for (int64_t k = n; k-- > 0;) {
    T sum = x[k];
    for (int64_t j = std::min(k + 2 * bandwidth_, n - 1); j > k; --j) sum -= lu(k, j) * x[j];
    x[k] = sum * lu(k, k);
  }
}

// Gram and Schmidt's method, again whenever much has cancelled. False if nothing was left.
template <class T>
bool InverseIteration<T>::orthonormalize(const Context& context, int64_t index) const {
  const auto& kernels = kernels::column_kernels<T>(context.isa());
  const Range rows = vectors.all_rows();
  T* x = vectors.column(index);
  for (int pass = 0;; ++pass) {
    const double length = std::sqrt(kernels.sum_of_squares(x, rows));
    if (!std::isnormal(length) || pass > 3) return false;
    kernels.scale(x, rows, 1 / length);
    if (pass > 0 && length > 0.7) return true;
    kernels.dots(vectors.part(rows, {0, index}), x, dots_);
    for (int64_t k = 0; k < index; ++k) dots_[k] = -dots_[k];
    kernels.combine(vectors.part(rows, {0, index}), dots_, x);
    context.checkpoint();
  }
}

template <class T>
bool InverseIteration<T>::run(const Context& context, const Matrix<T>& diagonals,
                              const double* values) const {
  const int64_t n = vectors.rows;
  const double norm = norm_of(diagonals);
  const double rounding = kEpsilon<double> * (norm > 0 ? norm : 1);
  uint64_t random = 1;
  const auto converges = [&](int64_t index, int bias) {
    T* x = vectors.column(index);
    factor(context, diagonals, values[index] - bias * rounding, rounding / 2);
    clear(x, {n, padded<T>(n)});
    for (int64_t i = 0; i < n; ++i) x[i] = next_start(random);
    for (int step = 0; step < kSolves; ++step) {
      solve(x);
      if (!orthonormalize(context, index)) return false;
    }
    return residual(diagonals, values[index], x) <=
           static_cast<double>(n + 32 + 4 * bias) * rounding;
  };
  return std::ranges::any_of(kBiases, [&](int bias) {
    for (int64_t index = 0; index < vectors.columns; ++index) {
      if (!converges(index, bias)) return false;
      context.checkpoint(index + 1, vectors.columns);
    }
    return true;
  });
}

template class InverseIteration<double>;
template class InverseIteration<std::complex<double>>;

}  // namespace tensor::linalg
