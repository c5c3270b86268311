#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <numeric>

#include "kernels/scalar/arithmetic.h"
#include "kernels/scalar/real.h"
#include "linalg/factor/square_factor.h"
#include "linalg/safeguards/unbounded.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

constexpr double kNanosecondsPerPivot = 2;

template <class Wide>
class Determinant {
 public:
  explicit Determinant(int64_t exponent) : product_(1, exponent) {}

  void negate() { product_ = {-product_.fraction(), product_.exponent()}; }

  void multiply(Wide pivot) {
    product_ = product_ * pivot;
    is_zero_ |= pivot == Wide(0);
  }

  Wide value() const { return is_zero_ ? 0 : product_.value(); }

  Wide sign() const {
    if (is_zero_) return 0;
    const Wide fraction = product_.fraction();
    if constexpr (!kIsComplex<Wide>) {
      if (std::isinf(fraction)) return std::copysign(1, fraction);
    }
    return fraction / scalar::abs(fraction);
  }

  double log_magnitude() const {
    if (is_zero_) return -std::numeric_limits<double>::infinity();
    return scalar::log(scalar::abs(product_.fraction())) +
           static_cast<double>(product_.exponent()) * std::numbers::ln2;
  }

 private:
  Unbounded<Wide> product_;
  bool is_zero_ = false;  // which wins over any NaN among the pivots
};

// Of the matrix at `position`, times 2 to the power of `exponent`.
template <class T>
Determinant<WideOf<T>> multiply_pivots(const Context& context, const TriangularFactors& factors,
                                       int64_t position, int64_t exponent) {
  Determinant<WideOf<T>> product(exponent);
  Tile diagonal = factors.second.first.by_diagonals();
  diagonal.start += position * factors.matrix_bytes;
  for (int64_t row = 0; row < factors.order(); ++row) {
    if (row % kCheckedElements == kCheckedElements - 1) context.checkpoint(row, factors.order());
    const WideOf<T> pivot = *reinterpret_cast<const T*>(diagonal.at(0, row));
    product.multiply(pivot);
    if (factors.is_cholesky()) product.multiply(pivot);
    if (factors.pivot_row(row, position) != row) product.negate();
  }
  return product;
}

// Returns determinants or, if there are `logarithms` to fill, their signs.
Ref<Tensor> determinants(Context& context, const SquareFactor& factor, const Tensor* logarithms) {
  Ref<Tensor> values = Tensor::empty(context.heap(), factor.dtype(), factor.held());
  const TriangularFactors factors = factor.factors();
  const double pivots = static_cast<double>(values->size()) * static_cast<double>(factor.order());
  const Split split = context.split(values->size(), pivots * kNanosecondsPerPivot);
  visit_computed(factor.dtype(), [&]<class T>(T) {
    const auto store = [&](int64_t position, const Determinant<WideOf<T>>& product) {
      values->as<T>()[position] = T(logarithms != nullptr ? product.sign() : product.value());
      if (logarithms == nullptr) return;
      logarithms->as<ComponentOf<T>>()[position] = ComponentOf<T>(product.log_magnitude());
    };
    context.parallel_for(split, [&](Range matrices, int) {
      for (int64_t i = matrices.begin; i < matrices.end; ++i) {
        store(i, multiply_pivots<T>(context, factors, i, 0));
      }
    });
    for (const Equilibrated& again : factor.equilibrated()) {
      context.checkpoint();
      const int64_t* exponents = again.exponents->as<int64_t>();
      const int64_t exponent = std::reduce(exponents, exponents + 2 * factor.order());
      store(again.position,
            multiply_pivots<WideOf<T>>(context, again.factor->factors(), 0, exponent));
    }
  });
  return for_whole_batch(context, factor, std::move(values));
}

}  // namespace

Ref<Tensor> factor_det(Context& context, const SquareFactor& factor) {
  return determinants(context, factor, nullptr);
}

std::array<Ref<Tensor>, 2> factor_slogdet(Context& context, const SquareFactor& factor) {
  const Ref<Tensor> logarithms =
      Tensor::empty(context.heap(), component_of(factor.dtype()), factor.held());
  Ref<Tensor> signs = determinants(context, factor, logarithms.get());
  return {std::move(signs), for_whole_batch(context, factor, logarithms)};
}

}  // namespace tensor::linalg
