#include <complex>
#include <numbers>

#include "kernels/elementwise/families.h"
#include "kernels/scalar/complex.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/logarithmic.cpp"
#include <hwy/foreach_target.h>

#include "kernels/elementwise/exp_log-inl.h"
#include "kernels/elementwise/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

struct Log : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::log(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    return real_log(x);
  }
};

struct Log2 : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::log(z) * std::numbers::log2e); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    const auto [k, f] = decompose(x);
    return hn::MulAdd(log_near_one(f), splat<V>(std::numbers::log2e), k);
  }
};

struct Log10 : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::log(z) * std::numbers::log10e); }

  // Two parts of log10(2) make powers of ten exact. Both are positive, since k may be infinite, and
  // the first is short enough that its product with k is exact.
  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    const auto [k, f] = decompose(x);
    const V small = hn::MulAdd(k, splat<V>(0x1.3509f8p-18, 0x1.3fde623e2566bp-43),
                               log_near_one(f) * splat<V>(std::numbers::log10e));
    return hn::MulAdd(k, splat<V>(0x1.344p-2, 0x1.34413509f7p-2), small);
  }
};

struct Log1p : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::log1p(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    return hn::Or(real_log1p(x), sign_bit_of(x));
  }
};

// ln(1 + excess) or, for an x whose square could have overflowed in `excess`, ln(2 x).
template <class V>
HWY_INLINE V hyperbolic_area(V x, V excess) {
  const auto large = x > splat<V>(0x1p26, 0x1p55);
  return real_log1p(choose(large, x, excess)) +
         hn::IfThenElseZero(large, splat<V>(std::numbers::ln2));
}

struct Asinh : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::asinh(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    const V one = splat<V>(1);
    const V size = hn::Abs(x);
    const V excess = hn::MulAdd(size, size / (one + hn::Sqrt(hn::MulAdd(x, x, one))), size);
    return hn::Or(hyperbolic_area(size, excess), sign_bit_of(x));
  }
};

struct Acosh : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::acosh(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    const V one = splat<V>(1);
    const V excess = (x - one) + hn::Sqrt(exact_mul_add(x, x, hn::Neg(one)));
    return choose(x < one, splat<V>(kNan), hyperbolic_area(x, excess));
  }
};

struct Atanh : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::atanh(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    const V size = hn::Abs(x);
    const V twice = real_log1p((size + size) / (splat<V>(1) - size));
    return hn::Or(twice * splat<V>(0.5), sign_bit_of(x));
  }
};

// Equal operands are a case of their own, because equal infinities have no difference.
struct LogAddExp : RealTranscendental {
  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V a, V b) {
    const V gap = hn::IfThenZeroElse(hn::Eq(a, b), hn::Or(a - b, splat<V>(-0.0)));
    return hn::Max(a, b) + real_log1p(real_exp(gap));
  }
};

}  // namespace

TENSOR_DEFINE_FAMILY(logarithmic_kernels, TENSOR_LOGARITHMIC_OPS)

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TENSOR_EXPORT_FAMILY(logarithmic_kernels)
#endif
