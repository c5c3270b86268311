#include "linalg/eig/eig.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <tuple>

#include "kernels/linalg/small_decompositions.h"
#include "linalg/eig/gebal.h"
#include "linalg/eig/hsein.h"
#include "linalg/eig/hseqr.h"
#include "linalg/eig/trevc.h"
#include "linalg/route.h"
#include "linalg/workspace/auxiliary.h"
#include "linalg/workspace/driver.h"

namespace tensor::linalg {
namespace {

// The Schur vectors multiply this many columns of the triangle at a time, each only to its
// diagonal.
constexpr int64_t kMultipliedColumns = 144;

// One solve from a good start is best, since further ones can raise the residual again.
constexpr int kStarts = 3;
// A residual of this many times what rounding explains is not for want of a better start.
constexpr double kMostRoundings = 4;

// Gives x its length and phase, as a column of a row-major square.
template <class Complex>
void write_unit_vector(const Eigenvalue* x, int64_t order, Complex* to) {
  double squares = 0;
  double most = 0;
  for (int64_t i = 0; i < order; ++i) {
    squares += squared(x[i]);
    most = std::max(most, squared(x[i]));
  }
  int64_t leader = 0;
  while (squared(x[leader]) < most * kernels::kTiedSquares) ++leader;
  const Eigenvalue factor =
      conjugate(x[leader]) / std::sqrt(squared(x[leader])) / std::sqrt(squares);
  for (int64_t i = 0; i < order; ++i) to[i * order] = narrow<Complex>(x[i] * factor);
  to[leader * order].imag(0);
}

struct Problem {
  const View& matrix;
  bool balances;
  bool multishift;
  const Tensor& values;
  const Tensor* vectors;
};

template <class T>
class Eig {
 public:
  using Complex = std::complex<ComponentOf<T>>;

  Eig(Arena& arena, const Problem& problem)
      : problem_(problem),
        n_(row_count(problem.matrix)),
        h_(arena.matrix<T>(n_, n_)),
        spare_(arena.matrix<T>(n_, n_)),
        z_(arena.matrix<T>(problem.vectors != nullptr ? n_ : 0, n_)),
        values_(arena.take<Eigenvalue>(n_)),
        order_(arena.take<int64_t>(n_)),
        balance_(arena, n_),
        condenser_(arena, n_, n_),
        hseqr_(arena, n_, problem.multishift),
        hsein_(arena, z_.rows),
        residuals_(arena.take<double>(n_)) {
    Reflectors<T>::reserve(arena, n_, n_);
    Arena column;
    column.take<Eigenvalue>(n_);
    arena.want_spare(column.used());
  }

  Outcome run(const Blas& blas, const BatchItem& item) {
    const std::optional<Outcome> outcome = attempt(blas, item, problem_.balances);
    return outcome ? *outcome : attempt(blas, item, false).value_or(Outcome::not_converged);
  }

 private:
  // Gives nothing if the vectors prove that balancing has harmed the values.
  std::optional<Outcome> attempt(const Blas& blas, const BatchItem& item, bool balances) {
    const bool has_vectors = z_.rows > 0;
    Phases phases(blas.context(), has_vectors ? 10 : 6);
    phases.next(2);
    blas.load(matrix_of(item, problem_.matrix), problem_.matrix.dtype, h_);
    if (std::isnan(Auxiliary<T>::largest(blas, h_))) return Outcome::not_finite;
    balance_.run(blas, h_, spare_, balances);
    const int exponent = Auxiliary<T>::normalize(blas, h_).value_or(0);
    const Reflectors<T> q = condenser_.reduce_to_hessenberg(blas, h_, spare_);
    if (has_vectors) {
      phases.next(0.5);
      blas.set_identity(z_);
      q.apply(blas, z_, false, Zeros::below_diagonal);
    }
    phases.next(has_vectors ? 6.5 : 4);
    if (!hseqr_.run(blas, h_, z_)) return Outcome::not_converged;

    const Francis<T> schur{blas.columns<T>(), h_, {}, z_};
    write_values(schur, exponent, entry_of<Complex>(item, problem_.values, n_));
    if (!has_vectors) return Outcome::done;
    phases.next(0.5);
    trevc(blas, schur, values_, spare_);
    phases.next(0.5);
    for (int64_t first = 0; first < n_; first += kMultipliedColumns) {
      const Range columns{first, std::min(first + kMultipliedColumns, n_)};
      const Range terms{0, std::min(columns.end + 1, n_)};
      blas.multiply(h_.slice(columns), Update::assign, z_.slice(terms),
                    spare_.block(terms, columns));
      blas.context().checkpoint(columns.end, n_);
    }
    Complex* to = entry_of<Complex>(item, *problem_.vectors, n_ * n_);
    blas.for_each_column(n_, 8 * n_ * sizeof(Eigenvalue), [&](Range some, const Blas& worker) {
      for (int64_t k = some.begin; k < some.end; ++k)
        write_vector(order_[k], reinterpret_cast<Eigenvalue*>(worker.spare()), to + k);
    });
    const auto [least, most] = std::minmax_element(balance_.exponents, balance_.exponents + n_);
    if (*most - *least > 1 && !mend(blas, item, exponent, to)) return {};
    return Outcome::done;
  }

  // A real pair has its positive imaginary part first.
  void write_values(const Francis<T>& schur, int exponent, Complex* to) const {
    for (int64_t j = 0; j < n_; j += schur.order_at(j)) {
      values_[j] = h_(j, j);
      if (schur.order_at(j) == 2) std::ranges::copy(schur.block_at(j).values, values_ + j);
    }
    const auto rounded = [&](int64_t j) { return narrow<Complex>(shifted(values_[j], exponent)); };
    std::iota(order_, order_ + n_, 0);
    for (int64_t j = 0; j < n_; ++j) to[j] = rounded(j);
    std::sort(order_, order_ + n_, [&](int64_t a, int64_t b) {
      return std::tuple(to[a].real(), to[a].imag(), a) < std::tuple(to[b].real(), to[b].imag(), b);
    });
    for (int64_t k = 0; k < n_; ++k) to[k] = rounded(order_[k]);
  }

  // Undoes the balancing.
  void write_vector(int64_t j, Eigenvalue* x, Complex* to) const {
    const double turn = kIsComplex<T> ? 0 : values_[j].imag();
    int highest = std::numeric_limits<int>::min();
    for (int64_t i = 0; i < n_; ++i) {
      const Eigenvalue element = turn == 0 ? Eigenvalue(h_(i, j))
                                 : turn > 0
                                     ? Eigenvalue(std::real(h_(i, j)), std::real(h_(i, j + 1)))
                                     : Eigenvalue(std::real(h_(i, j - 1)), -std::real(h_(i, j)));
      x[balance_.sources[i]] = element;
      if (element != 0.0)
        highest =
            std::max(highest, exponent_of<double>(rough_abs(element)) + balance_.exponents[i]);
    }
    for (int64_t i = 0; i < n_; ++i) {
      Eigenvalue& element = x[balance_.sources[i]];
      if (element != 0.0) element = shifted(element, balance_.exponents[i] - highest);
    }
    write_unit_vector(x, n_, to);
  }

  // Undoing the balancing magnifies errors, and can leave a vector with no right digit. Inverse
  // iteration on the matrix as it was given replaces such vectors. False if one has no replacement.
  bool mend(const Blas& blas, const BatchItem& item, int exponent, Complex* vectors) {
    const Unreported unreported(blas.context());
    blas.load(matrix_of(item, problem_.matrix), problem_.matrix.dtype, h_);
    const int shift = exponent - Auxiliary<T>::normalize(blas, h_).value_or(0);
    for (int64_t j = 0; j < n_; ++j) values_[j] = shifted(values_[j], shift);
    const double rounding = find_residuals(blas, vectors);
    if (*std::max_element(residuals_, residuals_ + n_) <= rounding) return true;

    const Reflectors<T> q = condenser_.reduce_to_hessenberg(blas, h_, spare_);
    blas.set_identity(z_);
    q.apply(blas, z_, false, Zeros::below_diagonal);
    auto* x = reinterpret_cast<Eigenvalue*>(blas.spare());
    for (int64_t k = 0; k < n_; ++k) {
      // Conjugate values get the same start, and so conjugate vectors.
      const Eigenvalue value = values_[order_[k]];
      const int64_t first = order_[k] - (!kIsComplex<T> && value.imag() < 0 ? 1 : 0);
      for (int attempt = 0; attempt < kStarts && residuals_[k] > rounding; ++attempt) {
        const double residual = hsein_.run(blas.context(), h_, value, first * kStarts + attempt);
        if (!(residual < residuals_[k])) continue;
        residuals_[k] = residual;
        clear(x, z_.all_rows());
        for (int64_t j = 0; j < n_; ++j) {
          for (int64_t i = 0; i < n_; ++i) x[i] += WideOf<T>(z_(i, j)) * hsein_.x[j];
        }
        write_unit_vector(x, n_, vectors + k);
      }
      if (residuals_[k] > kMostRoundings * rounding) return false;
    }
    return true;
  }

  // Returns the most that rounding explains. A real matrix multiplies the vectors' parts in turn.
  double find_residuals(const Blas& blas, Complex* vectors) const {
    constexpr int64_t kSize = sizeof(Complex);
    auto* start = reinterpret_cast<std::byte*>(vectors);
    blas.multiply(z_, Update::assign, h_, {{start, n_ * kSize, kSize}, n_, n_, false});
    if (!kIsComplex<T>)
      blas.multiply(spare_, Update::assign, h_,
                    {{start + kSize / 2, n_ * kSize, kSize}, n_, n_, false});
    double norm = 0;
    for (int64_t k = 0; k < n_; ++k) {
      double squares = 0;
      for (int64_t i = 0; i < n_; ++i) {
        const Eigenvalue product =
            Eigenvalue(z_(i, k)) + Eigenvalue(0, kIsComplex<T> ? 0 : std::real(spare_(i, k)));
        squares += squared(product - values_[order_[k]] * Eigenvalue(vectors[i * n_ + k]));
      }
      residuals_[k] = std::sqrt(squares);
      norm += blas.columns<T>().sum_of_squares(h_.column(k), h_.all_rows());
      blas.context().checkpoint();
    }
    return std::sqrt(norm) * kEpsilon<T> * (8 + std::sqrt(static_cast<double>(n_)));
  }

  const Problem& problem_;
  int64_t n_;
  Matrix<T> h_;      // becomes the Schur form, and then the eigenvectors
  Matrix<T> spare_;  // reflectors, and then the Schur form's eigenvectors
  Matrix<T> z_;
  Eigenvalue* values_;
  int64_t* order_;
  Gebal<T> balance_;
  Condenser<T> condenser_;
  Hseqr<T> hseqr_;
  Hsein<T> hsein_;
  double* residuals_;
};

}  // namespace

std::array<Ref<Tensor>, 2> eig(Context& context, const View& matrix, uint32_t flags,
                               bool wants_vectors) {
  require_known_flags(flags, TSR_NO_BALANCE);
  require_squares(matrix, "matrix");
  const int64_t n = row_count(matrix);
  const Job job{batch_axes(matrix, 2).shape, factored_as(matrix.dtype), n, n, 20};
  const DType complex = promote(job.dtype, DType::complex64);
  std::array results{new_result(context, true, complex, job.batch, {n}),
                     new_result(context, wants_vectors, complex, job.batch, {n, n})};
  if (results[0]->size() == 0) return results;

  constexpr int64_t kLargestPlainOrder = 150;
  const bool multishift = prefers(context, Route::hqr_multishift, n > kLargestPlainOrder);
  if (multishift) take(context, Route::hqr_multishift);
  for_each_matrix<Eig>(context, job,
                       Problem{matrix, flags == 0, multishift, *results[0], results[1].get()});
  return results;
}

}  // namespace tensor::linalg
