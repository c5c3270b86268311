#include "linalg/eig/hsein.h"

#include <algorithm>

#include "linalg/parts.h"

namespace tensor::linalg {
namespace {

constexpr double kLeastPivot = 0x1p-400;
// All is scaled down when an unknown passes this.
constexpr double kLargestElement = 0x1p32;

}  // namespace

// Columns are eliminated from the last, as in Henry's method. Each finished one is substituted at
// once.
template <class T>
double Hsein<T>::run(const Context& context, const Matrix<T>& h, Eigenvalue value,
                     uint64_t seed) const {
  const int64_t n = h.rows;
  const auto element = [&](int64_t i, int64_t j) {
    return Eigenvalue(h(i, j)) - (i == j ? value : 0);
  };
  double given = 0;
  for (int64_t i = 0; i < n; ++i) {
    x[i] = next_start(seed);
    given += squared(x[i]);
    carried_[i] = element(i, n - 1);
  }
  given = std::sqrt(given);
  for (int64_t k = n; k-- > 0;) {
    const Eigenvalue beside = k > 0 ? element(k, k - 1) : 0;
    const bool swaps = swaps_[k] = rough_abs(beside) > rough_abs(carried_[k]);
    const Eigenvalue pivot = swaps ? beside : carried_[k];
    const Eigenvalue inverse =
        reciprocal_of_moderate(rough_abs(pivot) < kLeastPivot ? kLeastPivot : pivot);
    const Eigenvalue multiplier = multipliers_[k] = (swaps ? carried_[k] : beside) * inverse;
    x[k] *= inverse;
    if (const double size = rough_abs(x[k]); size > kLargestElement) {
      for (int64_t i = 0; i < n; ++i) x[i] /= size;
      given /= size;
    }
    for (int64_t i = 0; i < k; ++i) {
      const Eigenvalue finished = swaps ? element(i, k - 1) : carried_[i];
      carried_[i] = (swaps ? carried_[i] : element(i, k - 1)) - multiplier * finished;
      x[i] -= x[k] * finished;
    }
    if (k % kCheckedRows == 0) context.checkpoint();
  }
  double squares = 0;
  for (int64_t k = 1; k < n; ++k) {
    x[k] -= multipliers_[k] * x[k - 1];
    if (swaps_[k]) std::swap(x[k], x[k - 1]);
    squares += squared(x[k - 1]);
  }
  return given / std::sqrt(squares + squared(x[n - 1]));
}

#define INSTANTIATE(T) template class Hsein<T>;
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
