// Back substitution for all the eigenvectors together, a band of rows at a time.

#include "linalg/eig/trevc.h"

#include <algorithm>

namespace tensor::linalg {
namespace {

constexpr int64_t kBandRows = 24;

// A vector is scaled down before an element passes this, so no sum of them can overflow.
constexpr double kLargestElement = 0x1p32;
// Its square is in range, and so is any element divided by it.
constexpr double kLeastPivot = 0x1p-400;

// One eigenvector, in a column or in a real pair of them.
template <class T>
class Eigenvector {
 public:
  Eigenvector(const Francis<T>& schur, const Matrix<T>& x, int64_t column, Eigenvalue value)
      : schur_(schur),
        own_{column, column + schur.order_at(column)},
        parts_(x.slice(own_)),
        value_(value),
        least_pivot_(std::max(kEpsilon<T> * rough_abs(value), kLeastPivot)) {}

  void start() const {
    if (own_.size() == 1) return set(own_.begin, 1);
    const Eigenvalue lead = schur_.block_at(own_.begin).lead;
    const Eigenvalue below = schur_.h(own_.begin + 1, own_.begin);
    const double size = rough_abs(lead) + rough_abs(below);
    set(own_.begin, lead / size);
    set(own_.begin + 1, below / size);
  }

  // The rows below the band have been subtracted already.
  void solve(Range band) const {
    for (int64_t end = std::min(band.end, own_.end); end > band.begin;) {
      const Range block{end - schur_.order_before(end), end};
      if (end <= own_.begin) divide(block);
      for (int64_t part = 0; part < parts_.columns; ++part) {
        T* __restrict x = parts_.column(part);
        for (int64_t k = block.begin; k < block.end; ++k) {
          const T* __restrict column = schur_.h.column(k);
          const T weight = x[k];
          for (int64_t i = band.begin; i < block.begin; ++i) x[i] -= weight * column[i];
        }
      }
      end = block.begin;
    }
  }

 private:
  Eigenvalue get(int64_t row) const {
    return own_.size() == 1 ? Eigenvalue(parts_(row, 0))
                            : Eigenvalue(std::real(parts_(row, 0)), std::real(parts_(row, 1)));
  }

  void set(int64_t row, Eigenvalue element) const {
    parts_(row, 0) = narrow<T>(element);
    if (own_.size() == 2) parts_(row, 1) = narrow<T>(element.imag());
  }

  void divide(Range block) const {
    const Matrix<T>& t = schur_.h;
    const int64_t k = block.begin;
    std::array<Eigenvalue, 4> x{};
    if (block.size() == 1) {
      const Eigenvalue pivot = Eigenvalue(t(k, k)) - value_;
      x[0] =
          get(k) * reciprocal_of_moderate(rough_abs(pivot) < least_pivot_ ? least_pivot_ : pivot);
    } else {
      std::array<std::array<Eigenvalue, 5>, 4> system;
      system[0] = {Eigenvalue(t(k, k)) - value_, t(k, k + 1), get(k)};
      system[1] = {t(k + 1, k), Eigenvalue(t(k + 1, k + 1)) - value_, get(k + 1)};
      x = solve_tiny(system, 2, least_pivot_);
    }
    // At a repeated eigenvalue, rounding over less rounding would give the other one's vector
    // again.
    double size = rough_abs(x[0]) + rough_abs(x[1]);
    const bool is_huge = 1 < size * size * kEpsilon<T>;
    if (is_huge &&
        squared(get(k)) + squared(get(block.end - 1)) <= 16 * t.rows * squared(kEpsilon<T>)) {
      x = {};
      size = 0;
    }
    double shrink = 1;
    if (size > kLargestElement) {
      shrink = power_of_two(-exponent_of<double>(size));
      for (int64_t part = 0; part < parts_.columns; ++part)
        schur_.kernels.scale(parts_.column(part), {0, own_.end}, narrow<T>(shrink));
    }
    for (int64_t i = 0; i < block.size(); ++i) set(k + i, x[i] * shrink);
  }

  const Francis<T>& schur_;
  Range own_;
  Matrix<T> parts_;
  Eigenvalue value_;
  double least_pivot_;
};

}  // namespace

template <class T>
void trevc(const Blas& blas, const Francis<T>& schur, const Eigenvalue* values,
           const Matrix<T>& x) {
  const int64_t n = x.rows;
  blas.clear(x);
  for (int64_t j = 0; j < n; j += schur.order_at(j)) Eigenvector<T>(schur, x, j, values[j]).start();
  for (int64_t end = n; end > 0;) {
    Range band{std::max<int64_t>(end - kBandRows, 0), end};
    band.begin -= schur.order_before(band.begin + 1) - 1;
    blas.for_each_column(
        n - band.begin, kBandRows * kBandRows * sizeof(Eigenvalue), [&](Range some, const Blas&) {
          for (int64_t j = band.begin + some.begin; j < band.begin + some.end; ++j) {
            if (schur.order_before(j + 1) == 1) Eigenvector<T>(schur, x, j, values[j]).solve(band);
          }
        });
    const Range above{0, band.begin};
    const Range columns{band.begin, n};
    blas.multiply(x.block(above, columns), Update::subtract, schur.h.block(above, band),
                  x.block(band, columns));
    end = band.begin;
    blas.context().checkpoint(n - end, n);
  }
}

#define INSTANTIATE(T) \
  template void trevc(const Blas&, const Francis<T>&, const Eigenvalue*, const Matrix<T>&);
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
