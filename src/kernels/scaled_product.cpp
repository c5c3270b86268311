#include "kernels/scaled_product.h"

#include <algorithm>
#include <array>
#include <limits>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/scaled_product.cpp"
#include <hwy/foreach_target.h>

#include "kernels/functors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// Even denormal factors are scaled to at least epsilon, and five of those have a normal product.
constexpr int64_t kFactorsAtOnce = 4;

// A vector of products, or with a tag of one lane the remainder of a row.
template <class T, class D>
class Scaled {
 public:
  using S = Simd<T, D>;
  using Real = LaneOf<T>;

  HWY_INLINE Scaled(ScaledProducts products, int64_t column)
      : significands_(reinterpret_cast<T*>(products.significands) + column),
        exponents_(products.exponents + column) {}

  HWY_INLINE void multiply(const std::byte* first, int64_t step, int64_t rows) const {
    auto gained = hn::Zero(kBits);
    auto product = split(S::load(significands_), gained);
    for (int64_t row = 0; row < rows; ++row) {
      const auto factor = split(S::load(reinterpret_cast<const T*>(first + row * step)), gained);
      product = Multiply::apply(S(), product, factor);
    }
    S::store(product, significands_);

    std::array<Bits, S::kLanes> lanes;
    hn::StoreU(hn::Sub(gained, hn::Set(kBits, (rows + 1) * kBias)), kBits, lanes.data());
#pragma omp simd
    for (size_t lane = 0; lane < S::kLanes; ++lane) exponents_[lane] += lanes[lane];
  }

  // Three factors reach from any significand to beyond either end of the range.
  HWY_INLINE void round(T* answers) const {
    constexpr int64_t kReach = kBias - 1;
    std::array<Bits, S::kLanes> lanes;
#pragma omp simd
    for (size_t lane = 0; lane < S::kLanes; ++lane) {
      const int64_t exponent = exponents_[lane];
      const int64_t raised = exponent < -3 * kReach ? -3 * kReach : exponent;
      lanes[lane] = static_cast<Bits>(raised > 3 * kReach ? 3 * kReach : raised);
    }
    auto left = hn::LoadU(kBits, lanes.data());
    const auto take = [&](Bits most) HWY_ATTR {
      const auto part = hn::Min(hn::Max(left, hn::Set(kBits, -most)), hn::Set(kBits, most));
      left = hn::Sub(left, part);
      return power_of_two(hn::Add(part, hn::Set(kBits, kBias)));
    };
    // The largest goes last, so that a denormal answer is rounded once.
    const auto large = take(kReach);
    const auto middle = take(kReach);
    const auto small = take(kReach);
    S::store(times(times(times(S::load(significands_), small), middle), large), answers);
  }

 private:
  using Bits = hwy::MakeSigned<Real>;
  using Limits = std::numeric_limits<Real>;
  using Vector = typename S::Vector;
  static constexpr hn::RebindToSigned<D> kBits{};
  using BitsVector = hn::Vec<hn::RebindToSigned<D>>;
  static constexpr int kFractionBits = Limits::digits - 1;
  static constexpr Bits kBias = Limits::max_exponent - 1;

  static HWY_INLINE hn::Vec<D> power_of_two(BitsVector biased) {
    return hn::BitCast(S::d, hn::ShiftLeft<kFractionBits>(biased));
  }

  static HWY_INLINE Vector times(Vector x, hn::Vec<D> factor) {
    if constexpr (kIsComplex<T>) {
      return scaled(x, factor);
    } else {
      return hn::Mul(x, factor);
    }
  }

  // Scales x to below 4 and adds the biased exponent that it lost. Zeros, infinities and NaN stay.
  static HWY_INLINE Vector split(Vector x, BitsVector& exponents) {
    const auto field = hn::Set(S::d, Limits::infinity());
    auto power = hn::Set(S::d, Limits::min());
    if constexpr (kIsComplex<T>) {
      power = hn::Max(power, hn::Max(hn::And(x.re, field), hn::And(x.im, field)));
    } else {
      power = hn::Max(power, hn::And(x, field));
    }
    power = hn::Min(power, hn::Set(S::d, 1 / Limits::min()));
    const auto biased = hn::BitCast(
        kBits, hn::ShiftRight<kFractionBits>(hn::BitCast(hn::RebindToUnsigned<D>(), power)));
    exponents = hn::Add(exponents, biased);
    return times(x, power_of_two(hn::Sub(hn::Set(kBits, 2 * kBias), biased)));
  }

  T* significands_;
  int64_t* exponents_;
};

template <class T>
using Wide = Scaled<T, hn::ScalableTag<LaneOf<T>>>;
template <class T>
using Single = Scaled<T, hn::CappedTag<LaneOf<T>, 1>>;

template <class T>
void multiply(const std::byte* first, int64_t step, int64_t rows, int64_t width,
              ScaledProducts products) {
  constexpr int64_t kLanes = Simd<T>::kLanes;
  for (int64_t row = 0; row < rows; row += kFactorsAtOnce) {
    const std::byte* top = first + row * step;
    const int64_t count = std::min(kFactorsAtOnce, rows - row);
    int64_t column = 0;
    for (; column + kLanes <= width; column += kLanes)
      Wide<T>(products, column).multiply(top + column * sizeof(T), step, count);
    for (; column < width; ++column)
      Single<T>(products, column).multiply(top + column * sizeof(T), step, count);
  }
}

template <class T>
void round(ScaledProducts products, int64_t width, std::byte* answers) {
  constexpr int64_t kLanes = Simd<T>::kLanes;
  auto* to = reinterpret_cast<T*>(answers);
  int64_t column = 0;
  for (; column + kLanes <= width; column += kLanes) Wide<T>(products, column).round(to + column);
  for (; column < width; ++column) Single<T>(products, column).round(to + column);
}

template <class T>
constexpr ScaledProductKernels kKernels{multiply<T>, round<T>};

}  // namespace

ScaledProductKernels find_scaled_product(DType dtype) {
  if (dtype == DType::float32) return kKernels<float>;
  if (dtype == DType::float64) return kKernels<double>;
  return dtype == DType::complex64 ? kKernels<std::complex<float>> : kKernels<std::complex<double>>;
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

ScaledProductKernels scaled_product_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, find_scaled_product)(dtype);
}

}  // namespace tensor::kernels
#endif
