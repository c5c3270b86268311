#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <numeric>

#include "iter/loop_nest.h"
#include "linalg/factor/factor.h"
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
    return fraction / std::abs(fraction);
  }

  double log_magnitude() const {
    if (is_zero_) return -std::numeric_limits<double>::infinity();
    return std::log(std::abs(product_.fraction())) +
           static_cast<double>(product_.exponent()) * std::numbers::ln2;
  }

 private:
  Unbounded<Wide> product_;
  bool is_zero_ = false;  // which wins over any NaN among the pivots
};

// Fills `values` with determinants or, if there are `logarithms` to fill, with their signs.
// Each is first multiplied by 2 to the power of `exponent`.
template <class T, class Result>
void multiply_pivots(Context& context, const Factor& factor, int64_t exponent, Result* values,
                     ComponentOf<Result>* logarithms) {
  using Wide = WideOf<T>;
  const Ref<Tensor> swaps = in_stage(context, 0, 0.3, [&] { return factor.pivots(context); });
  const Stage stage(context, swaps ? 0.3 : 0, 1);
  const Layout diagonal = factor.diagonal();
  const View batch = batch_axes(diagonal, 1);
  const std::array<const View*, 1> operands{&batch};
  const LoopNest loops(factor.held(), operands);
  const int64_t order = factor.order();
  const int64_t step = step_from_end(diagonal, 1);
  const bool twice = factor.shares_diagonal();
  const double pivots = static_cast<double>(factor.held_count()) * static_cast<double>(order);
  const Split split = context.split(factor.held_count(), pivots * kNanosecondsPerPivot);
  context.parallel_for(split, [&](Range matrices, int) {
    Cursor cursor(loops, matrices.begin);
    for (int64_t matrix = matrices.begin; matrix < matrices.end; ++matrix, cursor.advance()) {
      Determinant<Wide> product(exponent);
      for (int64_t row = 0; row < order; ++row) {
        if (row % kCheckedElements == kCheckedElements - 1) context.checkpoint(row, order);
        const Wide pivot = *reinterpret_cast<const T*>(batch.data + cursor.offset(0) + row * step);
        product.multiply(pivot);
        if (twice) product.multiply(pivot);
        if (swaps && swaps->as<int64_t>()[matrix * order + row] != row) product.negate();
      }
      values[matrix] = Result(logarithms != nullptr ? product.sign() : product.value());
      if (logarithms == nullptr) continue;
      logarithms[matrix] = ComponentOf<Result>(product.log_magnitude());
    }
  });
}

Ref<Tensor> determinants(Context& context, const Factor& factor, const Tensor* logarithms) {
  Ref<Tensor> values = Tensor::empty(context.heap(), factor.dtype(), factor.held());
  visit_computed(factor.dtype(), [&]<class T>(T) {
    const auto logarithm_at = [&](int64_t position) {
      return logarithms != nullptr ? logarithms->as<ComponentOf<T>>() + position : nullptr;
    };
    multiply_pivots<T>(context, factor, 0, values->as<T>(), logarithm_at(0));
    for (const Equilibrated& equilibrated : factor.equilibrated()) {
      const Stage stage(context, 1, 1);
      const int64_t* exponents = equilibrated.exponents->as<int64_t>();
      multiply_pivots<WideOf<T>>(
          context, *equilibrated.factor, std::reduce(exponents, exponents + 2 * factor.order()),
          values->as<T>() + equilibrated.position, logarithm_at(equilibrated.position));
    }
  });
  return for_whole_batch(context, factor, std::move(values));
}

}  // namespace

Ref<Tensor> factor_det(Context& context, const Factor& factor) {
  return determinants(context, factor, nullptr);
}

std::array<Ref<Tensor>, 2> factor_slogdet(Context& context, const Factor& factor) {
  const Ref<Tensor> logarithms =
      Tensor::empty(context.heap(), component_of(factor.dtype()), factor.held());
  Ref<Tensor> signs = determinants(context, factor, logarithms.get());
  return {std::move(signs), for_whole_batch(context, factor, logarithms)};
}

}  // namespace tensor::linalg
