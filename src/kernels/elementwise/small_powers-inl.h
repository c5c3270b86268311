// Whole and half powers by products, a quotient and a root, with about twice the digits until the
// last rounding. That is several times faster than a logarithm, and closer.
#if defined(TENSOR_KERNELS_ELEMENTWISE_SMALL_POWERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_ELEMENTWISE_SMALL_POWERS_INL_H
#undef TENSOR_KERNELS_ELEMENTWISE_SMALL_POWERS_INL_H
#else
#define TENSOR_KERNELS_ELEMENTWISE_SMALL_POWERS_INL_H
#endif

#include <bit>
#include <cstdlib>

#include "kernels/elementwise/reals-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

inline constexpr unsigned kLargestSmallPower = 15;

template <class V>
HWY_INLINE auto is_small_power(V y) {
  const V twice = y + y;
  return hn::And(hn::Eq(hn::Floor(twice), twice), hn::Le(hn::Abs(y), splat<V>(kLargestSmallPower)));
}

// A rounded number, and by how much it exceeds the true one. Subtracting, unlike adding a tail of
// 0, keeps the sign of -0.
template <class V>
struct Rounded {
  static HWY_INLINE Rounded one() { return {splat<V>(1), splat<V>(0)}; }

  static HWY_INLINE Rounded product(V a, V b) { return {a * b, hn::NegMulAdd(a, b, a * b)}; }

  // One step of Newton's method finds the error.
  static HWY_INLINE Rounded inverse_root(V x) {
    const V guess = splat<V>(1) / hn::Sqrt(x);
    const Rounded root = product(x, guess);
    const V residual = hn::NegMulAdd(root.excess, guess, hn::MulSub(root.head, guess, splat<V>(1)));
    return {guess, guess * splat<V>(0.5) * residual};
  }

  HWY_INLINE Rounded times(V factor) const {
    const Rounded plain = product(head, factor);
    return {plain.head, hn::MulAdd(excess, factor, plain.excess)};
  }

  HWY_INLINE Rounded times(Rounded factor) const {
    const Rounded plain = times(factor.head);
    return {plain.head, hn::MulAdd(head, factor.excess, plain.excess)};
  }

  HWY_INLINE Rounded squared() const {
    const Rounded plain = product(head, head);
    return {plain.head, hn::MulAdd(head + head, excess, plain.excess)};
  }

  HWY_INLINE Rounded inverse() const {
    const V guess = splat<V>(1) / head;
    return {guess, guess * hn::NegMulAdd(excess, guess, hn::MulSub(head, guess, splat<V>(1)))};
  }

  template <class M>
  HWY_INLINE Rounded unless(M mask, Rounded other) const {
    return {choose(mask, other.head, head), choose(mask, other.excess, excess)};
  }

  HWY_INLINE V value() const { return head - excess; }

  V head;
  V excess;
};

// The commonest power has a shorter way, which only its last step rounds.
template <class V>
HWY_INLINE V cube(V x) {
  const auto [square, tail] = wide_product(x, x);
  return hn::MulAdd(square, x, tail * x);
}

// x^(halves / 2), as x to the next whole power, over sqrt(x) if that was too much.
template <class V>
HWY_INLINE V small_power(V x, int halves) {
  const int whole = (halves + 1) >> 1;
  const auto factors = static_cast<unsigned>(std::abs(whole));
  if (halves == 6) return cube(x);
  if (halves == -1) return Rounded<V>::inverse_root(x).value();
  Rounded<V> power{factors == 0 ? splat<V>(1) : x, splat<V>(0)};
  if (factors > 1) {
    power = Rounded<V>::product(x, x);
    for (unsigned bit = std::bit_floor(factors) / 2;; bit /= 2) {
      if ((factors & bit) != 0) power = power.times(x);
      if (bit == 1) break;
      power = power.squared();
    }
  }
  if (whole < 0) power = power.inverse();
  if (halves % 2 != 0) power = power.times(Rounded<V>::inverse_root(x));
  return power.value();
}

// The same with an exponent in each lane, and with the same bits: a product with 1 changes nothing.
template <class V>
HWY_INLINE V small_powers(V x, V y) {
  const hn::DFromV<V> d;
  const V whole = hn::Ceil(y);
  V left = hn::Abs(whole);
  Rounded<V> power = Rounded<V>::one();
  for (unsigned bit = std::bit_floor(kLargestSmallPower); bit > 0; bit /= 2) {
    const auto is_set = hn::Ge(left, splat<V>(bit));
    left = left - hn::IfThenElseZero(is_set, splat<V>(bit));
    power = power.squared().times(choose(is_set, x, splat<V>(1)));
  }
  if (const auto negative = whole < splat<V>(0); !hn::AllFalse(d, negative))
    power = power.unless(negative, power.inverse());
  if (const auto halved = y < whole; !hn::AllFalse(d, halved))
    power = power.unless(halved, power.times(Rounded<V>::inverse_root(x)));
  return choose(hn::Eq(y, splat<V>(3)), cube(x), power.value());
}

// Whether those functions' `power` of x is right: no step on the way to it can have left the range
// or lost digits to underflow. The widest step is x^2, on the way to x^1.5.
template <class V>
HWY_INLINE auto stayed_in_range(V power, V x) {
  const V size = hn::Abs(power);
  return hn::And(size < splat<V>(0x1p75, 0x1p720),
                 hn::Or(size > splat<V>(0x1p-75, 0x1p-720), hn::Eq(x, splat<V>(0))));
}

// A cheaper test that all lanes are right, for any exponent from -4 to 4. One comparison of
// integers tells whether x^2 lies between two powers of two.
template <class V>
HWY_INLINE bool is_moderate(V x) {
  const hn::RebindToSigned<hn::DFromV<V>> d;
  const auto shift = to_bits(splat<V>(-0.0)) - to_bits(splat<V>(0x1p-37, 0x1p-359));
  const auto limit = to_bits(splat<V>(0x1p37, 0x1p359)) + shift;
  return hn::AllTrue(d, hn::BitCast(d, to_bits(x * x) + shift) < hn::BitCast(d, limit));
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
