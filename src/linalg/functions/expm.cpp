// Scaling and squaring, with a Taylor polynomial in Paterson and Stockmeyer's form.
//
// Scaling by the norm leaves a slow mode as 1 plus a number so small that it would be rounded away.
// So each 1 of the diagonal is held apart from the rest, until its element has fallen far below it.

#include <algorithm>
#include <array>
#include <cmath>

#include "linalg/eig/gebal.h"
#include "linalg/functions/functions.h"
#include "linalg/workspace/auxiliary.h"
#include "linalg/workspace/driver.h"

namespace tensor::linalg {
namespace {

// The polynomial is one in A^4, whose coefficients are polynomials in A.
constexpr int kPowers = 4;
constexpr int kMostBlocks = 5;

constexpr auto kCoefficients = [] {
  std::array<double, kPowers * kMostBlocks + 2> inverse_factorials{1};
  for (size_t k = 1; k < inverse_factorials.size(); ++k)
    inverse_factorials[k] = inverse_factorials[k - 1] / static_cast<double>(k);
  return inverse_factorials;
}();

// Powers that are much smaller than the norm suggests can undo this many halvings.
constexpr int kMostSparedSquarings = 10;

struct Problem {
  const View& matrix;
  const Tensor& result;
};

template <class T>
class Expm {
 public:
  Expm(Arena& arena, const Problem& problem)
      : problem_(problem),
        n_(row_count(problem.matrix)),
        powers_(arena.matrix<T>(n_, checked_multiply(n_, kPowers))),
        sum_(arena.matrix<T>(n_, n_)),
        next_(arena.matrix<T>(n_, n_)),
        ones_(arena.take<ComponentOf<T>>(n_)),
        balance_(arena, n_) {}

  Outcome run(const Blas& blas, const BatchItem& item) {
    blas.load(matrix_of(item, problem_.matrix), problem_.matrix.dtype, power(1));
    if (std::isnan(Auxiliary<T>::largest(blas, power(1)))) return Outcome::not_finite;
    int squarings = halvings_needed(blas);
    // Balancing weakens the bound on what the polynomial leaves out, so it is only for a matrix
    // whose small elements count, and might not survive being halved so often.
    const bool balances = squarings > LimitsOf<T>::max_exponent / 4;
    if (balances) {
      balance_.run(blas, power(1), next_, true);
      squarings = halvings_needed(blas);
    }
    halve(blas, power(1), squarings);
    done_ = 0;
    steps_ = kPowers + kMostBlocks + squarings;
    for (int k = 2; k <= kPowers; ++k)
      multiply(blas, power(k), Update::assign, power(k / 2), power(k - k / 2));

    // Al-Mohy and Higham's bound on the growth of all later powers, by the third and fourth.
    const double third = norm(power(3), 1);
    const double fourth = norm(power(4), 1);
    const auto grows_by = [&](double rate) {
      return third <= rate * rate * rate && fourth <= squared(squared(rate));
    };
    int spared = 0;
    while (spared < std::min(squarings, kMostSparedSquarings) &&
           grows_by(power_of_two(-spared - 1)))
      ++spared;
    for (int k = 1; k <= kPowers; ++k) halve(blas, power(k), -spared * k);
    squarings -= spared;
    steps_ -= spared;
    int below_one = 0;
    while (below_one < LimitsOf<T>::digits && grows_by(power_of_two(-spared - below_one - 1)))
      ++below_one;

    evaluate(blas, balances ? 0 : below_one);
    std::fill_n(ones_, n_, 1);
    for (; squarings > 0; --squarings) {
      square(blas);
      if (std::isnan(Auxiliary<T>::largest(blas, sum_))) return Outcome::overflowed;
    }
    for (int64_t i = 0; i < n_; ++i) sum_(i, i) += ones_[i];
    if (balances && !unbalance(blas)) return Outcome::overflowed;
    blas.store(sum_, entry_of<T>(item, problem_.result, n_ * n_), n_);
    return Outcome::done;
  }

 private:
  int halvings_needed(const Blas& blas) const {
    const int size = exponent_of<T>(Auxiliary<T>::largest(blas, power(1)));
    return std::max(size + exponent_of<double>(norm(power(1), power_of_two(-size))) + 1, 0);
  }

  // Whether the result stays finite.
  bool unbalance(const Blas& blas) {
    blas.clear(next_);
    for (int64_t j = 0; j < n_; ++j) {
      for (int64_t i = 0; i < n_; ++i) {
        next_(balance_.sources[i], balance_.sources[j]) =
            narrow<T>(shifted(sum_(i, j), balance_.exponents[i] - balance_.exponents[j]));
      }
    }
    std::swap(sum_, next_);
    return !std::isnan(Auxiliary<T>::largest(blas, sum_));
  }

  Matrix<T> power(int k) const { return powers_.slice({(k - 1) * n_, k * n_}); }

  // An upper bound on the 1-norm of `factor` times a.
  double norm(const Matrix<T>& a, double factor) const {
    double most = 0;
    for (int64_t j = 0; j < n_; ++j) {
      double sum = 0;
      for (int64_t i = 0; i < n_; ++i) sum += rough_abs(WideOf<T>(a(i, j)) * factor);
      most = std::max(most, sum);
    }
    return most;
  }

  static void halve(const Blas& blas, const Matrix<T>& a, int times) {
    const int first = std::min(times, LimitsOf<T>::max_exponent / 2);
    Auxiliary<T>::scale(blas, a, power_of_two(-first));
    Auxiliary<T>::scale(blas, a, power_of_two(first - times));
  }

  void multiply(const Blas& blas, const Matrix<T>& c, Update update, const Matrix<T>& a,
                const Matrix<T>& b) {
    blas.multiply(c.corner(padded<T>(n_), n_), update, a.corner(padded<T>(n_), n_), b);
    blas.context().checkpoint(++done_, steps_);
  }

  // e^A - I, for powers that grow no faster than those of 2^-below_one. Short polynomials would
  // end before that bound holds, and cost a tiny result its relative accuracy.
  void evaluate(const Blas& blas, int below_one) {
    int blocks = 2;
    while (blocks < kMostBlocks && shifted(kCoefficients[kPowers * blocks + 1],
                                           -below_one * kPowers * blocks) > kEpsilon<T> / 4) {
      ++blocks;
    }
    for (int block = blocks - 1; block >= 0; --block) {
      std::array<T, kPowers> weights;
      for (int k = 0; k < kPowers; ++k)
        weights[k] = narrow<T>(kCoefficients[kPowers * block + k + 1]);
      blas.clear(next_);
      for (int64_t j = 0; j < n_; ++j)
        blas.columns<T>().combine({powers_.column(j), n_ * powers_.ld, {0, n_}, kPowers},
                                  weights.data(), next_.column(j));
      if (block + 1 < blocks) multiply(blas, next_, Update::add, power(kPowers), sum_);
      std::swap(sum_, next_);
    }
  }

  // (E + D)^2 = E^2 + D E + E D + D, for a diagonal D of zeros and ones.
  void square(const Blas& blas) {
    for (int64_t i = 0; i < n_; ++i) {
      if (squared(sum_(i, i) + ones_[i]) < 0.25) sum_(i, i) += std::exchange(ones_[i], 0);
    }
    for (int64_t j = 0; j < n_; ++j) {
      for (int64_t i = 0; i < n_; ++i) next_(i, j) = sum_(i, j) * (ones_[i] + ones_[j]);
    }
    multiply(blas, next_, Update::add, sum_, sum_);
    std::swap(sum_, next_);
  }

  const Problem& problem_;
  int64_t n_;
  Matrix<T> powers_;
  Matrix<T> sum_;
  Matrix<T> next_;
  ComponentOf<T>* ones_;
  Gebal<T> balance_;
  int64_t done_ = 0;
  int64_t steps_ = 0;
};

}  // namespace

Ref<Tensor> expm(Context& context, const View& matrix) {
  require_squares(matrix, "matrix");
  const Job job{batch_axes(matrix, 2).shape, factored_as(matrix.dtype), row_count(matrix),
                row_count(matrix), 10};
  Ref<Tensor> result = Tensor::empty(context.heap(), job.dtype, matrix.shape);
  if (result->size() > 0) for_each_matrix<Expm>(context, job, Problem{matrix, *result});
  return result;
}

}  // namespace tensor::linalg
