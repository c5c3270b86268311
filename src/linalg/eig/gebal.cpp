#include "linalg/eig/gebal.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/parts.h"

namespace tensor::linalg {
namespace {

// Osborne's iteration can creep for ever on long chains, and any scaling is as exact as another.
constexpr int kMostPasses = 100;
// A step must shorten its row and column to this share.
constexpr double kEnoughGain = 0.95;

// The 2-norm of part of a row or column.
template <class T>
double length_of(const T* x, int64_t step, Range some) {
  double squares = 0;
  for (int64_t k = some.begin; k < some.end; ++k) squares += squared(x[k * step]);
  if (squares >= kTinySquares<double> && std::isfinite(squares)) return std::sqrt(squares);
  const int exponent = squares < 1 ? -600 : 600;
  squares = 0;
  for (int64_t k = some.begin; k < some.end; ++k)
    squares += squared(shifted(x[k * step], -exponent));
  return std::min(shifted(std::sqrt(squares), exponent), std::numeric_limits<double>::max() / 4);
}

}  // namespace

// A row with nothing beside its diagonal goes last, and such a column first. Returns what is left.
template <class T>
Range Gebal<T>::permute(const Blas& blas, const Matrix<T>& a, const Matrix<T>& spare) const {
  const int64_t n = a.rows;
  int64_t* in_row = counts_;
  int64_t* in_column = counts_ + n;
  std::fill_n(counts_, 2 * n, 0);
  for (int64_t j = 0; j < n; ++j) {
    for (int64_t i = 0; i < n; ++i) {
      const int64_t counts = i != j && a(i, j) != T(0) ? 1 : 0;
      in_row[i] += counts;
      in_column[j] += counts;
    }
    if (j % kCheckedRows == 0) blas.context().checkpoint();
  }
  Range core{0, n};
  for (int64_t place = 0; place < core.end;) {
    const int64_t k = sources[place];
    if (in_row[k] != 0 && in_column[k] != 0) {
      ++place;
      continue;
    }
    std::swap(sources[place], sources[in_row[k] == 0 ? --core.end : core.begin++]);
    for (int64_t other = 0; other < n; ++other) {
      in_row[other] -= a(other, k) != T(0) ? 1 : 0;
      in_column[other] -= a(k, other) != T(0) ? 1 : 0;
    }
    place = core.begin;
    blas.context().checkpoint();
  }
  if (core.size() == n) return core;
  std::sort(sources + core.begin, sources + core.end);
  blas.copy(a, spare);
  for (int64_t j = 0; j < n; ++j) {
    for (int64_t i = 0; i < n; ++i) a(i, j) = spare(sources[i], sources[j]);
    if (j % kCheckedRows == 0) blas.context().checkpoint();
  }
  return core;
}

// One pass, which says whether it changed anything. As James, Langou and Lowery advise, lengths
// count the diagonal, so that a matrix is left alone where scaling cannot shrink it.
template <class T>
bool Gebal<T>::scale(const Context& context, const Matrix<T>& a, Range core) const {
  constexpr int kWidestStep = LimitsOf<T>::max_exponent / 2;
  bool has_changed = false;
  for (int64_t k = core.begin; k < core.end; ++k) {
    if (k % kCheckedRows == 0) context.checkpoint();
    const double column = length_of(a.column(k), 1, core);
    const double row = length_of(&a(k, 0), a.ld, core);
    if (column == 0 || row == 0) continue;
    const int step = std::clamp((exponent_of<double>(row) - exponent_of<double>(column)) / 2,
                                -kWidestStep, kWidestStep);
    const double factor = power_of_two(step);
    if (column * factor + row / factor >= kEnoughGain * (column + row)) continue;

    // What lies beside the core is scaled too.
    const double grown = step > 0 ? length_of(a.column(k), 1, {0, core.begin}) * factor
                                  : length_of(&a(k, 0), a.ld, {core.end, a.columns}) / factor;
    if (grown > LimitsOf<T>::max() / 4) continue;
    const T diagonal = a(k, k);
    for (int64_t other = 0; other < a.rows; ++other) {
      a(other, k) *= static_cast<ComponentOf<T>>(factor);
      a(k, other) *= static_cast<ComponentOf<T>>(1 / factor);
    }
    a(k, k) = diagonal;
    exponents[k] += step;
    has_changed = true;
  }
  return has_changed;
}

template <class T>
void Gebal<T>::run(const Blas& blas, const Matrix<T>& a, const Matrix<T>& spare,
                   bool balances) const {
  std::iota(sources, sources + a.rows, 0);
  std::fill_n(exponents, a.rows, 0);
  if (!balances) return;
  const Range core = permute(blas, a, spare);
  for (int pass = 0; pass < kMostPasses && scale(blas.context(), a, core); ++pass) {
  }
}

#define INSTANTIATE(T) template class Gebal<T>;
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
