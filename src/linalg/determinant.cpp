#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include "iter/loop_nest.h"
#include "linalg/factor.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

using Complex = std::complex<double>;

// The product of two numbers between this and its reciprocal is far from either end of the range.
constexpr double kModerate = 0x1p250;
// Scaling by more bits than this gives 0 or infinity anyway.
constexpr int64_t kWidestShift = 4096;
constexpr double kNanosecondsPerPivot = 2;

double larger_part(double x) { return std::abs(x); }
double larger_part(Complex z) { return std::max(std::abs(z.real()), std::abs(z.imag())); }
double shifted(double x, int bits) { return std::ldexp(x, bits); }
Complex shifted(Complex z, int bits) { return {shifted(z.real(), bits), shifted(z.imag(), bits)}; }

// A product with an exponent of its own.
template <class Number>
class LongProduct {
 public:
  void negate() { fraction_ = -fraction_; }

  void multiply(Number factor) {
    fraction_ = moderated(fraction_ * moderated(factor));
    is_zero_ |= factor == Number(0);
  }

  Number value() const {
    if (is_zero_) return 0;
    return shifted(fraction_, static_cast<int>(std::clamp(exponent_, -kWidestShift, kWidestShift)));
  }

  Number sign() const {
    if (is_zero_) return 0;
    if constexpr (!kIsComplex<Number>) {
      if (std::isinf(fraction_)) return std::copysign(1, fraction_);
    }
    return fraction_ / std::abs(fraction_);
  }

  double log_magnitude() const {
    if (is_zero_) return -std::numeric_limits<double>::infinity();
    return std::log(std::abs(fraction_)) + static_cast<double>(exponent_) * std::numbers::ln2;
  }

 private:
  Number moderated(Number x) {
    const double size = larger_part(x);
    if ((size < kModerate && size > 1 / kModerate) || size == 0 || !std::isfinite(size)) return x;
    const int bits = std::ilogb(size);
    exponent_ += bits;
    return shifted(x, -bits);
  }

  Number fraction_ = 1;
  int64_t exponent_ = 0;
  bool is_zero_ = false;  // which wins over any NaN that a zero pivot left after it
};

// Fills `values` with determinants or, if there are `logarithms` to fill, with their signs.
template <class T>
void multiply_pivots(Context& context, const Factor& factor, const Tensor& values,
                     const Tensor* logarithms) {
  using Wide = std::conditional_t<kIsComplex<T>, Complex, double>;
  const Ref<Tensor> swaps = in_stage(context, 0, 0.3, [&] { return factor.pivots(context); });
  const Stage stage(context, swaps ? 0.3 : 0, 1);
  const Layout diagonal = factor.diagonal();
  const View batch = batch_axes(diagonal, 1);
  const std::array<const View*, 1> operands{&batch};
  const LoopNest loops(factor.held(), operands);
  const int64_t order = factor.order();
  const int64_t step = step_from_end(diagonal, 1);
  const bool twice = factor.shares_diagonal();
  const double pivots = static_cast<double>(values.size()) * static_cast<double>(order);
  const Split split = context.split(values.size(), pivots * kNanosecondsPerPivot);
  context.parallel_for(split, [&](Range matrices, int) {
    Cursor cursor(loops, matrices.begin);
    for (int64_t matrix = matrices.begin; matrix < matrices.end; ++matrix, cursor.advance()) {
      LongProduct<Wide> product;
      for (int64_t row = 0; row < order; ++row) {
        if (row % kCheckedElements == kCheckedElements - 1) context.checkpoint(row, order);
        const Wide pivot = *reinterpret_cast<const T*>(batch.data + cursor.offset(0) + row * step);
        product.multiply(pivot);
        if (twice) product.multiply(pivot);
        if (swaps && swaps->as<int64_t>()[matrix * order + row] != row) product.negate();
      }
      values.as<T>()[matrix] = T(logarithms != nullptr ? product.sign() : product.value());
      if (logarithms == nullptr) continue;
      logarithms->as<ComponentOf<T>>()[matrix] = ComponentOf<T>(product.log_magnitude());
    }
  });
}

Ref<Tensor> determinants(Context& context, const Factor& factor, const Tensor* logarithms) {
  Ref<Tensor> values = Tensor::empty(context.heap(), factor.dtype(), factor.held());
  visit_computed(factor.dtype(),
                 [&]<class T>(T) { multiply_pivots<T>(context, factor, *values, logarithms); });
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
