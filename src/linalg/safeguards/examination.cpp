// Judges a suspect matrix by its pivot growth, and by inverse iteration towards a null vector.

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

#include "kernels/scalar/arithmetic.h"
#include "kernels/totals.h"
#include "linalg/safeguards/singularity.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

// Between like rows, elimination's terms stay within about this multiple of the root of their
// number.
constexpr double kUsualGrowth = 16;

// A step of refinement in double precision leaves about half the digits after this much growth.
constexpr double kMostRefinedGrowth = 0x1p76;

// A matrix is singular if changing each row by this many epsilons would make it so.
constexpr double kRoundings = 1;

// The error of a solve in its worst direction from which a second factoring is tried, and from
// which the last is refused.
constexpr double kErrorWorthEquilibrating = 1.0 / 16;
constexpr double kErrorRefused = 0.5;

// Between 1 and 2 in size, with no pattern that a null vector could be orthogonal to.
double trial_element(int64_t index) {
  uint64_t bits = (static_cast<uint64_t>(index) + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15;
  const double size = 1 + static_cast<double>((bits >> 32) & 0xFFFF) * 0x1p-16;
  return (bits >> 63) != 0 ? size : -size;
}

template <class T>
class Examination {
 public:
  using Wide = WideOf<T>;

  Examination(const Context& context, const Bands& matrix, const TriangularFactors& factors,
              const Criteria& criteria, std::byte* scratch)
      : context_(context),
        matrix_(matrix),
        factors_(factors),
        criteria_(criteria),
        order_(factors.order()),
        suspect_(criteria.seeks_rounding_pivots
                     ? suspect_share(criteria.epsilon, order_, matrix.count())
                     : 0),
        growth_limit_(kUsualGrowth * std::sqrt(static_cast<double>(matrix.count()))),
        rows_(reinterpret_cast<double*>(scratch)),
        columns_(rows_ + order_),
        x_(reinterpret_cast<Wide*>(columns_ + order_)),
        y_(x_ + order_) {}

  Finding of_lu() {
    const Profile profile = profile_lu();
    const bool has_zero = profile.least_share == 0;
    const bool in_range = is_in_range(profile.sizes, dtype_of<T>());
    const bool suspect = profile.least_share < suspect_;
    const Finding as_it_is{has_zero ? Verdict::zero_pivot : Verdict::sound, profile.weakest_row};
    if (in_range && !has_zero && !suspect && !profile.may_have_grown) return as_it_is;

    const Magnitudes elements = measure_matrix();
    // NaN and infinity in the matrix are not errors, and spread to its results.
    if (!elements.are_finite()) return as_it_is;
    if (criteria_.may_equilibrate) {
      const double moderate = kernels::largest_moderate(dtype_of<T>());
      const bool may_have_underflowed = elements.greatest / (moderate * moderate) > elements.least;
      // Like rows swamp each other only if elements double step after step, as in Wilkinson's
      // matrix.
      const bool is_swamped = has_unlike_rows() ? has_zero || has_grown(growth_limit_)
                                                : has_grown(growth_limit_ * kLikeRows);
      if (!in_range || (has_zero && may_have_underflowed) || is_swamped) {
        return {Verdict::needs_equilibration, profile.weakest_row};
      }
    }
    if (!criteria_.may_equilibrate && criteria_.seeks_rounding_pivots &&
        has_grown(kMostRefinedGrowth)) {
      return {Verdict::unstable, profile.weakest_row};
    }
    return has_zero || !suspect ? as_it_is : Finding{judge(), profile.weakest_row};
  }

  // Cholesky is bounded by the diagonal, so scaling cannot harm it.
  Finding of_cholesky() {
    const Bands::Part& main = matrix_.parts[Bands::kMain];
    const Loader<double> load = loader_for<double>(main.batch.dtype);
    double least_share = 1;
    int64_t weakest_row = 0;
    for (int64_t k = 0; k < order_; ++k) {
      checkpoint_row(context_, k, 1);
      const double root = size_at(factors_.first, k, k);
      if (root == 0) return {Verdict::zero_pivot, k};
      rows_[k] = columns_[k] = std::sqrt(load(main.diagonals.at(0, k)));
      if (!std::isfinite(rows_[k])) least_share = -1;
      const double share = root / rows_[k] * (root / rows_[k]);
      if (share < least_share) {
        least_share = share;
        weakest_row = k;
      }
    }
    return {least_share >= 0 && least_share < suspect_ ? judge() : Verdict::sound, weakest_row};
  }

 private:
  struct Profile {
    double least_share = 1;  // of a pivot in its row of |L| |U|
    int64_t weakest_row = 0;
    bool may_have_grown = false;
    Magnitudes sizes;  // of the pivots but for zeros, and of U
  };

  double size_at(const Triangles& triangles, int64_t row, int64_t column) const {
    return larger_part(*reinterpret_cast<const T*>(triangles.first.elements.at(row, column)));
  }

  // The largest term in each row of |L| |U|, until `judge` needs the room.
  double* bounds() const { return reinterpret_cast<double*>(x_); }

  Profile profile_lu() const {
    const Triangle& lower = factors_.first.first;
    const Triangle& upper = factors_.second.first;
    double* bounds = this->bounds();
    // A row's first element to be eliminated is as it was given, and so no larger than the row.
    double* firsts = rows_;
    Profile profile;
    for (int64_t k = 0, cleared = 0; k < order_; ++k) {
      checkpoint_row(context_, k, lower.bandwidth + upper.bandwidth);
      const Range under = beside_diagonal(lower, k, true);
      for (; cleared < under.end; ++cleared) bounds[cleared] = firsts[cleared] = 0;
      const int64_t other = factors_.pivots == nullptr ? factors_.pivot_row(k) : k;
      std::swap(bounds[k], bounds[other]);
      std::swap(firsts[k], firsts[other]);
      const double pivot = size_at(factors_.second, k, k);
      const double largest =
          magnitudes_of<T>(context_, upper.elements.at(k, k), upper.elements.column_step,
                           beside_diagonal(upper, k, true).size() + 1)
              .greatest;
      for (int64_t i = under.begin; i < under.end; ++i) {
        const double multiplier = size_at(factors_.first, i, k);
        bounds[i] = std::max(bounds[i], multiplier * largest);
        if (firsts[i] == 0) firsts[i] = multiplier * pivot;
      }
      profile.may_have_grown |= bounds[k] > growth_limit_ * firsts[k];
      bounds[k] = std::max(bounds[k], largest);
      if (pivot < profile.least_share * bounds[k] || (pivot == 0 && profile.least_share > 0)) {
        profile.least_share =
            pivot == 0 ? 0 : std::max(pivot / bounds[k], std::numeric_limits<double>::min());
        profile.weakest_row = k;
      }
      if (pivot == 0) continue;
      profile.sizes.include({std::min(pivot, largest), largest});
    }
    return profile;
  }

  // Calls visit(column, element) along each row, and then end(row).
  template <class Visit, class End>
  void walk_matrix(const Visit& visit, const End& end) const {
    std::array<Loader<Wide>, 3> loaders{};
    for (size_t part = 0; part < loaders.size(); ++part) {
      const Bands::Part& own = matrix_.parts[part];
      const DType dtype = own.real_only ? component_of(own.batch.dtype) : own.batch.dtype;
      loaders[part] = loader_for<Wide>(dtype, own.conjugated);
    }
    for (int64_t i = 0; i < order_; ++i) {
      checkpoint_row(context_, i, matrix_.count());
      for (size_t part = 0; part < loaders.size(); ++part) {
        const Range offsets = matrix_.offsets(part);
        const Tile diagonals = matrix_.parts[part].diagonals;
        const int64_t last = std::min(i - offsets.begin, order_ - 1);
        for (int64_t j = std::max<int64_t>(i - offsets.end + 1, 0); j <= last; ++j) {
          visit(j, loaders[part](diagonals.at(i - j, j)));
        }
      }
      end(i);
    }
  }

  // Finds the scales of the rows, and then of the columns, that equilibrate the matrix. Returns the
  // extremes of the elements that are not 0.
  Magnitudes measure_matrix() const {
    Magnitudes elements;
    double* sizes = reinterpret_cast<double*>(y_);
    double largest = 0;
    std::fill_n(columns_, order_, 0);
    walk_matrix(
        [&](int64_t j, Wide element) {
          sizes[j] = larger_part(element);
          if (sizes[j] != 0) elements.include(sizes[j]);
          largest = std::max(largest, sizes[j]);
        },
        [&](int64_t i) {
          rows_[i] = std::exchange(largest, 0);
          const double inverse = 1 / rows_[i];
          const int64_t last = std::min(i + matrix_.above, order_ - 1);
          for (int64_t j = std::max<int64_t>(i - matrix_.below, 0); j <= last; ++j) {
            columns_[j] = std::max(columns_[j], sizes[j] * inverse);
          }
        });
    return elements;
  }

  bool has_unlike_rows() const {
    const Magnitudes sizes = magnitudes_of<double>(context_, reinterpret_cast<std::byte*>(rows_),
                                                   sizeof(double), order_);
    return sizes.least > 0 && sizes.greatest > kLikeRows * sizes.least;
  }

  // Whether some row took in terms so much larger than its own that it was lost among them.
  bool has_grown(double limit) const {
    double* sizes = reinterpret_cast<double*>(y_);
    std::copy_n(rows_, order_, sizes);
    for (int64_t k = 0; k < order_; ++k) {
      checkpoint_row(context_, k, 1);
      std::swap(sizes[k], sizes[factors_.pivot_row(k)]);
      if (bounds()[k] > limit * sizes[k]) return true;
    }
    return false;
  }

  // Divides a vector by its largest element as the equilibrated matrix sees it, which it returns.
  double normalise(Wide* vector, const double* scales) const {
    Magnitudes sizes;
    for (int64_t i = 0; i < order_; ++i) sizes.include(larger_part(vector[i]) * scales[i]);
    for (int64_t i = 0; i < order_; ++i) {
      checkpoint_row(context_, i, 1);
      vector[i] /= sizes.greatest;
    }
    return sizes.greatest;
  }

  // Inverse iteration finds the x and y in which the matrix is nearest to singular. If rounding its
  // rows could make y* A x vanish, it is singular to working precision. Unlike a condition number,
  // this does not change with the scale of a row or a column, and it does not grow pessimistic with
  // the order. Taking y* A x from the matrix itself also shows how far the factors are from it.
  Verdict judge() const {
    for (int64_t i = 0; i < order_; ++i) x_[i] = trial_element(i) * rows_[i];
    solve_unblocked<Wide>(context_, factors_, x_);
    normalise(x_, columns_);
    for (int64_t j = 0; j < order_; ++j) y_[j] = x_[j] * columns_[j] * columns_[j];
    solve_unblocked<Wide>(context_, factors_.adjoint(), y_);
    normalise(y_, rows_);
    double by_factors = 0;
    for (int64_t i = 0; i < order_; ++i) {
      y_[i] *= rows_[i];
      by_factors += std::norm(y_[i]);
      x_[i] = y_[i] * rows_[i];
    }
    solve_unblocked<Wide>(context_, factors_, x_);
    by_factors /= normalise(x_, columns_);

    std::complex<double> by_matrix = 0;
    double rounding = 0;
    kernels::CompensatedSum real{};
    kernels::CompensatedSum imaginary{};
    double squares = 0;
    double inverse = 1 / rows_[0];
    walk_matrix(
        [&](int64_t j, Wide element) {
          const Wide term = element * x_[j];
          real.add(std::real(term));
          if constexpr (kIsComplex<T>) imaginary.add(term.imag());
          squares += std::norm(term * inverse);
        },
        [&](int64_t i) {
          const std::complex<double> row{std::exchange(real, {}).value(),
                                         std::exchange(imaginary, {}).value()};
          by_matrix += std::conj(y_[i]) * (row * inverse);
          rounding += scalar::abs(y_[i]) * std::sqrt(std::exchange(squares, 0));
          if (i + 1 < order_) inverse = 1 / rows_[i + 1];
        });
    if (!(scalar::abs(by_matrix) > kRoundings * criteria_.epsilon * rounding)) {
      return Verdict::rounding_pivot;
    }
    const double error = scalar::abs(by_matrix - by_factors) / by_factors;
    if (criteria_.may_equilibrate && !factors_.is_cholesky()) {
      return error < kErrorWorthEquilibrating ? Verdict::sound : Verdict::needs_equilibration;
    }
    return error < kErrorRefused ? Verdict::sound : Verdict::rounding_pivot;
  }

  const Context& context_;
  const Bands& matrix_;
  const TriangularFactors& factors_;
  const Criteria& criteria_;
  int64_t order_;
  double suspect_;
  double growth_limit_;
  double* rows_;
  double* columns_;
  Wide* x_;
  Wide* y_;
};

}  // namespace

size_t examination_bytes(const TriangularFactors& factors) {
  const int64_t doubles = is_complex(factors.dtype()) ? 6 : 4;
  return checked_multiply(factors.order(), doubles * static_cast<int64_t>(sizeof(double)));
}

Finding examine(const Context& context, const Bands& matrix, const TriangularFactors& factors,
                const Criteria& criteria, std::byte* scratch) {
  Finding finding{};
  visit_computed(factors.dtype(), [&]<class T>(T) {
    Examination<T> examination(context, matrix, factors, criteria, scratch);
    finding = factors.is_cholesky() ? examination.of_cholesky() : examination.of_lu();
  });
  return finding;
}

}  // namespace tensor::linalg
