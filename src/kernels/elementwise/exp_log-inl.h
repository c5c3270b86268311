// The exponential and the logarithm of real vectors, over their whole range.
#if defined(TENSOR_KERNELS_ELEMENTWISE_EXP_LOG_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_ELEMENTWISE_EXP_LOG_INL_H
#undef TENSOR_KERNELS_ELEMENTWISE_EXP_LOG_INL_H
#else
#define TENSOR_KERNELS_ELEMENTWISE_EXP_LOG_INL_H
#endif

#include <numbers>

#include "kernels/elementwise/reals-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

// Below this size, e^x is a normal number.
template <class V>
HWY_INLINE V moderate_exponent() {
  return splat<V>(87, 708);
}

// Brings x into the range where `scale_widely` works. Beyond it, e^x is 0 or infinite anyway.
template <class V>
HWY_INLINE V clamp_exponent(V x) {
  const V limit = splat<V>(110, 750);
  return at_most(at_least(x, hn::Neg(limit)), limit);
}

// An integer n, held so that 2^n is one shift away.
template <class V>
class Binade {
 public:
  // The integer nearest to x * factor.
  HWY_INLINE Binade(V x, double factor) : shifted_(hn::MulAdd(x, splat<V>(factor), offset())) {}

  HWY_INLINE V exponent() const { return shifted_ - offset(); }
  HWY_INLINE V power() const {
    return from_bits<V>(hn::ShiftLeft<kFractionBits<V>>(to_bits(shifted_)));
  }

 private:
  static HWY_INLINE V offset() { return splat<V>(kRounder<V> + kExponentBias<V>); }

  V shifted_;
};

// x * 2^n in two steps, so that the answer may be denormal or infinite.
template <class V>
HWY_INLINE V scale_widely(V x, V n) {
  const Binade<V> half(n, 0.5);
  return x * half.power() * Binade<V>(n - half.exponent(), 1).power();
}

// e^x = 2^n (1 + excess)
template <class V>
struct Exponential {
  Binade<V> n;
  V excess;
};

template <class V>
HWY_INLINE Exponential<V> split_exp(V x) {
  const Binade<V> n(x, std::numbers::log2e);
  const V r =
      hn::NegMulAdd(n.exponent(), ln2_tail<V>(), hn::NegMulAdd(n.exponent(), ln2_head<V>(), x));
  return {n, hn::MulAdd(r * r, polynomial(r, FitsOf<V>::kExp), r)};
}

// e^x / 2^halvings, for any x.
template <class V>
HWY_INLINE V exp_widely(V x, double halvings) {
  const auto [n, excess] = split_exp(clamp_exponent(x));
  return scale_widely(excess + splat<V>(1), n.exponent() - splat<V>(halvings));
}

template <class V>
HWY_INLINE V exp_of_moderate(V x) {
  const auto [n, excess] = split_exp(x);
  return hn::MulAdd(excess, n.power(), n.power());
}

template <class V>
HWY_INLINE V expm1_of_moderate(V x) {
  const auto [n, excess] = split_exp(x);
  return hn::MulAdd(excess, n.power(), n.power() - splat<V>(1));
}

template <class V>
HWY_INLINE V real_exp(V x) {
  const bool moderate = hn::AllFalse(hn::DFromV<V>(), hn::Abs(x) > moderate_exponent<V>());
  return HWY_LIKELY(moderate) ? exp_of_moderate(x) : exp_widely(x, 0);
}

// x = 2^k (1 + f), where 1 + f lies between sqrt(1/2) and sqrt(2).
template <class V>
struct Decomposed {
  V k;
  V f;
};

template <class V>
HWY_INLINE Decomposed<V> decompose_normal(V x) {
  const V one = splat<V>(1);
  const auto lowest = to_bits(splat<V>(std::numbers::sqrt2 / 2));
  const auto moved = to_bits(x) + (to_bits(one) - lowest);
  const auto fraction = hn::AndNot(to_bits(splat<V>(-kInfinity)), moved);
  const auto exponent =
      hn::Or(hn::ShiftRight<kFractionBits<V>>(moved), to_bits(splat<V>(kRounder<V>)));
  return {from_bits<V>(exponent) - splat<V>(kRounder<V> + kExponentBias<V>),
          from_bits<V>(fraction + lowest) - one};
}

// For any x. If its logarithm is infinite or NaN, k is that.
template <class V>
HWY_INLINE Decomposed<V> decompose(V x) {
  const V smallest = splat<V>(LimitsOf<V>::min());
  const auto finite = x < splat<V>(kInfinity);
  if (HWY_LIKELY(hn::AllTrue(hn::DFromV<V>(), hn::And(hn::Ge(x, smallest), finite)))) {
    return decompose_normal(x);
  }
  constexpr int kRaise = LimitsOf<V>::digits;
  constexpr double kFactor = power_of_two<double>(kRaise);
  const auto denormal = x < smallest;
  auto [k, f] = decompose_normal(choose(denormal, x * splat<V>(kFactor), x));
  k = choose(finite, k - hn::IfThenElseZero(denormal, splat<V>(kRaise)), x);
  k = choose(hn::Eq(x, splat<V>(0)), splat<V>(-kInfinity), k);
  return {choose(x < splat<V>(0), splat<V>(kNan), k), f};
}

// ln(1 + f) = 2 atanh(s). Since 2 s = f - s f, the error of s reaches only a small correction.
template <class V>
HWY_INLINE V log_near_one(V f) {
  const V s = f / (f + splat<V>(2));
  const V square = s * s;
  return hn::NegMulAdd(s, hn::NegMulAdd(square, polynomial(square, FitsOf<V>::kLog), f), f);
}

template <class V>
HWY_INLINE V real_log(V x) {
  const auto [k, f] = decompose(x);
  return hn::MulAdd(k, splat<V>(std::numbers::ln2), log_near_one(f));
}

// Adds what rounding 1 + x lost. The sign of a zero is left to the caller.
template <class V>
HWY_INLINE V real_log1p(V x) {
  const V one = splat<V>(1);
  const V sum = x + one;
  const V lost = (x - (sum - one)) / sum;
  return real_log(sum) + hn::IfThenZeroElse(hn::IsNaN(lost), lost);
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
