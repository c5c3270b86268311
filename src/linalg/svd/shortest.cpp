#include "linalg/svd/shortest.h"

#include <algorithm>

#include "linalg/parts.h"
#include "linalg/workspace/auxiliary.h"

namespace tensor::linalg {
namespace {

// Weights lie between 2 to these powers. Those further apart count as that far apart.
constexpr int kHeaviest = 400;
constexpr int kLightest = -640;

// Each gains at least half the digits.
constexpr int kRefinements = 2;

}  // namespace

template <class T>
ShortestSolution<T>::ShortestSolution(Arena& arena, int64_t rows, int64_t columns, int64_t sides,
                                      DType given)
    : given_(given),
      projector_(arena.matrix<T>(rows, rows)),
      weights_(arena.take<double>(columns)),
      noise_(arena.take<double>(rows)),
      places_(arena.take<int64_t>(columns)),
      taus_(arena.take<T>(2 * rows)),
      choice_(arena, columns),
      weighing_(arena, rows),
      targets_(arena.matrix<T>(rows, sides)),
      residuals_(arena.matrix<T>(rows, sides)),
      unknowns_(arena.matrix<T>(columns, sides)),
      shared_(arena),
      svd_(arena, {rows, columns, true, true, false}),
      echelon_(shared_.matrix<T>(rows, columns)),
      weighted_(shared_.matrix<T>(columns, rows)),
      weighted_r_(shared_.matrix<T>(rows, rows)) {
  arena.overlay(shared_);
  Reflectors<T>::reserve(arena, rows, sides);
}

template <class T>
int64_t ShortestSolution<T>::prepare(const Blas& blas, const Matrix<T>& s, double tolerance,
                                     const double* lengths, const int* exponents) {
  const int64_t n = s.columns;
  Phases phases(blas.context(), s.rows < n ? 3 : 6);
  phases.next(1);
  svd_.run(blas, s, dtype_of<T>(), false);
  rank_ = svd_.rank(tolerance);
  // Without a tolerance, rounding can hide that a triangle is singular.
  for (int64_t j = 0; j < n && rank_ == n; ++j) rank_ -= s(j, j) == T(0) ? 1 : 0;
  if (rank_ == n || rank_ == 0) return rank_;

  constraints_ = s.corner(rank_, n);
  phases.next(s.rows < n ? 0 : 3);
  if (rank_ < s.rows) {
    svd_.run(blas, s, dtype_of<T>(), true);
    for (int64_t k = 0; k < rank_; ++k)
      Auxiliary<T>::scale(blas, svd_.v().slice({k, k + 1}), shifted(svd_.values[k], svd_.exponent));
    blas.copy(adjoint(svd_.v().slice({0, rank_})), constraints_);
    blas.copy(svd_.u(), projector_);
  }

  phases.next(1);
  const Matrix<T> echelon = echelon_.corner(rank_, n);
  blas.clear(echelon);
  choice_.run(blas, constraints_, taus_, echelon, nullptr);
  // The last pivots can be exactly 0 only if the rank is that of noise.
  while (rank_ > 0 && echelon(rank_ - 1, rank_ - 1) == T(0)) --rank_;
  Auxiliary<T>::trsm(blas, echelon.corner(rank_, rank_), false,
                     echelon.block({0, rank_}, {rank_, n}));
  find_noise(blas);
  weigh(lengths, exponents);
  write_weighted(blas);

  // With rows and columns both pivoted, each row's error is relative to its own weight.
  phases.next(1);
  blas.clear(weighted_r_);
  weighing_.run(blas, weighted_.slice({0, rank_}), taus_ + s.rows, weighted_r_.corner(rank_, rank_),
                nullptr, places_);
  return rank_;
}

template <class T>
void ShortestSolution<T>::weigh(const double* lengths, const int* exponents) const {
  const int64_t n = echelon_.columns;
  const int shift = kHeaviest - *std::max_element(exponents, exponents + n);
  for (int64_t j = 0; j < n; ++j) {
    const int64_t source = choice_.order[j];
    weights_[j] =
        std::max(shifted(lengths[source], exponents[source] + shift), power_of_two(kLightest));
  }
}

// Rounding in S reaches a row of W through that row of R^-1.
template <class T>
void ShortestSolution<T>::find_noise(const Blas& blas) const {
  const Matrix<T> inverse = weighted_r_.corner(rank_, rank_);
  Auxiliary<T>::trtri(blas, echelon_.corner(rank_, rank_), inverse);
  std::fill_n(noise_, rank_, 0);
  for (int64_t j = 0; j < rank_; ++j) {
    for (int64_t k = 0; k <= j; ++k) noise_[k] += squared(inverse(k, j));
  }
  for (int64_t k = 0; k < rank_; ++k)
    noise_[k] = std::sqrt(noise_[k]) * default_tolerance(given_, projector_.rows);
}

// Noise in W would tie a light unknown to a heavy one, and trade it for a value of that so huge
// that its rounding spoils the fit. What may be such noise is left out, and refinement makes up for
// it.
template <class T>
void ShortestSolution<T>::write_weighted(const Blas& blas) {
  const double far = std::sqrt(default_tolerance(given_, 1));
  const double own_rounding = default_tolerance(dtype_of<T>(), projector_.rows);
  const Matrix<T> weighted = weighted_.slice({0, rank_});
  blas.clear(weighted);
  has_dropped_ = false;
  for (int64_t j = 0; j < weighted.rows; ++j) {
    places_[j] = j;
    if (j < rank_) weighted(j, j) = weights_[j];
    for (int64_t k = 0; k < rank_ && j >= rank_; ++k) {
      const double noise =
          weights_[k] < weights_[j] * far ? std::min(noise_[k], far) : own_rounding;
      const bool drops = rough_abs(echelon_(k, j)) <= noise;
      has_dropped_ |= drops;
      if (!drops) weighted(j, k) = conjugate(echelon_(k, j)) * weights_[j];
    }
    if (j % kCheckedRows == 0) blas.context().checkpoint();
  }
}

// Adds to y, whose rows are in the order of W's columns, the shortest solution of [I W] y =
// targets.
template <class T>
void ShortestSolution<T>::add_shortest(const Blas& blas, const Matrix<T>& targets,
                                       const Matrix<T>& y) const {
  const Matrix<T> x = unknowns_.slice(y.all_columns());
  blas.clear(x);
  for (int64_t j = 0; j < y.columns; ++j) {
    for (int64_t k = 0; k < rank_; ++k) x(k, j) = targets(weighing_.order[k], j);
  }
  Auxiliary<T>::trsm(blas, weighted_r_.corner(rank_, rank_), true, x.corner(rank_, y.columns));
  Reflectors<T>{weighted_.slice({0, rank_}), taus_ + projector_.rows, 0}.apply(blas, x, false);
  for (int64_t j = 0; j < y.columns; ++j) {
    for (int64_t i = 0; i < y.rows; ++i) y(places_[i], j) += x(i, j) * weights_[places_[i]];
  }
}

template <class T>
void ShortestSolution<T>::solve(const Blas& blas, const Matrix<T>& c) const {
  const Unreported unreported(blas.context());
  const int64_t rows = projector_.rows;
  const Matrix<T> y = c.corner(echelon_.columns, c.columns);
  if (rank_ == 0) return blas.clear(y);

  const Range fixed{0, rank_};
  const Range others{rank_, y.rows};
  Matrix<T> targets = targets_.corner(constraints_.rows, c.columns);
  blas.copy(c.corner(targets.rows, c.columns), targets);
  if (targets.rows < rows)
    blas.multiply(targets, Update::assign, adjoint(projector_.slice(targets.all_rows())),
                  c.corner(rows, c.columns));
  Reflectors<T>{constraints_.slice(fixed), taus_, 0}.apply(blas, targets, true);
  targets.rows = rank_;
  Auxiliary<T>::trsm(blas, echelon_.corner(rank_, rank_), false, targets);

  blas.clear(y);
  add_shortest(blas, targets, y);
  for (int step = 0; step < kRefinements && has_dropped_; ++step) {
    const Matrix<T> residuals = residuals_.corner(rank_, c.columns);
    for (int64_t j = 0; j < c.columns; ++j) {
      for (int64_t k = 0; k < rank_; ++k) residuals(k, j) = targets(k, j) - y(k, j);
    }
    blas.multiply(residuals, Update::subtract, echelon_.block(fixed, others),
                  y.block(others, y.all_columns()));
    add_shortest(blas, residuals, y);
  }
  for (int64_t j = 0; j < c.columns; ++j) {
    std::copy_n(y.column(j), y.rows, unknowns_.data);
    for (int64_t i = 0; i < y.rows; ++i) y(choice_.order[i], j) = unknowns_.data[i];
  }
}

template class ShortestSolution<double>;
template class ShortestSolution<std::complex<double>>;

}  // namespace tensor::linalg
