#include <complex>

#include "kernels/elementwise/families.h"
#include "kernels/scalar/complex.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/exponential.cpp"
#include <hwy/foreach_target.h>

#include "kernels/elementwise/exp_log-inl.h"
#include "kernels/elementwise/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

struct Exp : Transcendental {
  template <class T, unsigned kSingles>
  static void complex_loop(const std::byte* const* inputs, std::byte* result, int64_t count) {
    scalar::exp(reinterpret_cast<const T*>(inputs[0]), reinterpret_cast<T*>(result), count);
  }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    return real_exp(x);
  }
};

struct Expm1 : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::expm1(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S s, V x) {
    const V answer = hn::Or(expm1_of_moderate(x), sign_bit_of(x));
    const auto extreme = hn::Abs(x) > moderate_exponent<V>();
    if (HWY_LIKELY(hn::AllFalse(s.d, extreme))) return answer;
    return choose(extreme, exp_widely(x, 0) - splat<V>(1), answer);
  }
};

// Both hyperbolic functions of a large size are e^size / 2, which is finite a little after e^size.
template <class V>
HWY_INLINE V or_half_exp(V size, V moderate_answer) {
  const auto large = size > moderate_exponent<V>();
  if (HWY_LIKELY(hn::AllFalse(hn::DFromV<V>(), large))) return moderate_answer;
  return choose(large, exp_widely(size, 1), moderate_answer);
}

struct Sinh : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::sinh(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    const V size = hn::Abs(x);
    const V excess = expm1_of_moderate(size);
    const V twice = excess + excess / (excess + splat<V>(1));
    return hn::Or(or_half_exp(size, twice * splat<V>(0.5)), sign_bit_of(x));
  }
};

struct Cosh : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::cosh(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    const V size = hn::Abs(x);
    const V power = exp_of_moderate(size);
    return or_half_exp(size, (power + splat<V>(1) / power) * splat<V>(0.5));
  }
};

struct Tanh : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::tanh(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    // From here on the answer rounds to 1.
    const V size = at_most(hn::Abs(x), splat<V>(20));
    const V excess = expm1_of_moderate(size + size);
    return hn::Or(excess / (excess + splat<V>(2)), sign_bit_of(x));
  }
};

// The exponential is taken on the side where it cannot overflow.
struct Sigmoid : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::sigmoid(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    const V one = splat<V>(1);
    const V small = real_exp(hn::Or(x, splat<V>(-0.0)));
    return choose(x < splat<V>(0), small, one) / (one + small);
  }
};

// A polynomial up to 1, and beyond that 1 less the exponential of another.
struct Erf : RealTranscendental {
  template <class S, class V>
  static HWY_INLINE V apply(S s, V x) {
    const V one = splat<V>(1);
    const V near = hn::MulAdd(x, polynomial(x * x, FitsOf<V>::kErf), x);
    const V beyond = hn::Abs(x) - one;
    const auto is_far = beyond > splat<V>(0);
    if (hn::AllFalse(s.d, is_far)) return near;
    // Where the fit ends, the answer has rounded to 1.
    const V missing = hn::IfThenElseZero(beyond < splat<V>(3, 5),
                                         exp_of_moderate(polynomial(beyond, FitsOf<V>::kErfTail)));
    return choose(is_far, hn::Or(one - missing, sign_bit_of(x)), near);
  }
};

// Near 0 nothing cancels in 1 - erf(x). Beyond, it is e^(-x^2) times a factor that varies slowly.
struct Erfc : RealTranscendental {
  template <class S, class V>
  static HWY_INLINE V apply(S s, V x) {
    const V one = splat<V>(1);
    const V near = hn::NegMulAdd(x, polynomial(x * x, FitsOf<V>::kErf), one - x);
    const auto is_far = hn::Abs(x) > splat<V>(0.75);
    if (hn::AllFalse(s.d, is_far)) return near;
    // Where the fit ends, the answer has rounded to 0.
    const V size = at_most(hn::Abs(x), splat<V>(10.1, 27.3));
    const V fitted = polynomial((size - splat<V>(3)) / (size + splat<V>(3)), FitsOf<V>::kErfc);
    const V inverse = one / (size + splat<V>(0.5));
    const V factor = (fitted + splat<V>(0.625)) * inverse;
    const V residual = hn::NegMulAdd(factor, splat<V>(0.5),
                                     exact_mul_add(hn::Neg(factor), size, splat<V>(0.625))) +
                       fitted;
    // The rounding of a square of 700 would cost hundreds of ulps.
    const auto [square, square_tail] = wide_product(size, size);
    const auto [n, excess] = split_exp(hn::Neg(square));
    const V lost = hn::NegMulAdd(factor, square_tail, residual * inverse);
    const V tail = scale_widely(factor + hn::MulAdd(factor + lost, excess, lost), n.exponent());
    return choose(is_far, choose(x < splat<V>(0), splat<V>(2) - tail, tail), near);
  }
};

}  // namespace

TENSOR_DEFINE_FAMILY(exponential_kernels, TENSOR_EXPONENTIAL_OPS)

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TENSOR_EXPORT_FAMILY(exponential_kernels)
#endif
