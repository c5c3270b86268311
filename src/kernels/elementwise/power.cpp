#include <complex>
#include <limits>
#include <numbers>
#include <type_traits>

#include "kernels/elementwise/complex_functions.h"
#include "kernels/elementwise/families.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/power.cpp"
#include <hwy/foreach_target.h>

#include "kernels/elementwise/exp_log-inl.h"
#include "kernels/elementwise/small_powers-inl.h"
#include "kernels/elementwise/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// ln(x) with a dozen bits to spare, since raising to a power magnifies its error up to 745 times.
template <class V>
HWY_INLINE Wide<V> wide_log(V k, V f) {
  const V two = splat<V>(2);
  const V inverse = splat<V>(1) / (f + two);
  const V s = f * inverse;
  const V s_tail = exact_mul_add(hn::Neg(s), f, hn::NegMulAdd(two, s, f)) * inverse;

  const auto [square, square_tail] = wide_product(s, s);
  const auto [cube, cube_tail] = wide_product(square, s);
  const V two_thirds = splat<V>(2.0 / 3);
  const auto [term, term_tail] = wide_product(cube, two_thirds);
  const V higher = hn::MulAdd(square, polynomial(square, FitsOf<V>::kFineLog),
                              splat<V>(-0x1.555556p-26, 0x1.5555555555555p-55));
  // 2 atanh(s) has the slope 2 / (1 - s^2).
  const V slope = hn::MulAdd(hn::MulAdd(square, square, square), two, two);

  const Wide<V> first = wide_sum(k * ln2_head<V>(), s + s);
  const Wide<V> second = wide_sum(first.head, term);
  V tail = hn::MulAdd(hn::MulAdd(square_tail, s, cube_tail), two_thirds, term_tail);
  tail = hn::MulAdd(s_tail, slope, tail) + hn::MulAdd(k, ln2_tail<V>(), first.tail + second.tail);
  return wide_sum(second.head, hn::MulAdd(cube, higher, tail));
}

// e^x / 2^n, so close before its last rounding that a power that is a float comes out exactly.
template <class V>
HWY_INLINE V exp_significand(Wide<V> x, V n) {
  const auto [r, r_tail] =
      wide_sum(hn::NegMulAdd(n, ln2_head<V>(), x.head), hn::NegMulAdd(n, ln2_tail<V>(), x.tail));
  const auto [linear, linear_tail] = wide_sum(splat<V>(1), r);
  return linear +
         hn::MulAdd(r * r, polynomial(r, FitsOf<V>::kExp), hn::MulAdd(r_tail, linear, linear_tail));
}

// |x|^y, but for the NaN that comes of multiplying 0 by infinity.
template <class V>
HWY_INLINE V pow_of_size(V size, V y) {
  const auto [k, f] = decompose(size);
  const Wide<V> log = wide_log(k, f);
  Wide<V> exponent = wide_product(y, log.head);
  exponent.tail = hn::MulAdd(y, log.tail, exponent.tail);
  if (HWY_LIKELY(hn::AllTrue(hn::DFromV<V>(), hn::Abs(exponent.head) < moderate_exponent<V>()))) {
    const Binade<V> n(exponent.head, std::numbers::log2e);
    return exp_significand(exponent, n.exponent()) * n.power();
  }
  const V head = clamp_exponent(choose(hn::IsFinite(k), exponent.head, y * k));
  const V tail = hn::IfThenElseZero(hn::Eq(head, exponent.head), exponent.tail);
  const V n = Binade<V>(head, std::numbers::log2e).exponent();
  const V power = scale_widely(exp_significand(Wide<V>{head, tail}, n), n);
  return choose(hn::Eq(size, splat<V>(1)), size, power);
}

// Gives x^y from |x|^y.
template <class V>
HWY_INLINE V apply_sign(V power, V x, V y) {
  const V half = y * splat<V>(0.5);
  const auto whole = hn::Eq(hn::Floor(y), y);
  const auto odd = hn::AndNot(hn::Eq(hn::Floor(half), half), whole);
  const auto undefined = hn::AndNot(whole, hn::And(x < splat<V>(0), hn::IsFinite(x)));
  return choose(undefined, splat<V>(kNan), hn::Or(power, hn::IfThenElseZero(odd, sign_bit_of(x))));
}

template <class V>
HWY_INLINE V any_power(V x, V y) {
  const V power = pow_of_size(hn::Abs(x), y);
  return hn::AllFalse(hn::DFromV<V>(), has_sign_bit(x)) ? power : apply_sign(power, x, y);
}

template <class V>
[[gnu::cold]] HWY_NOINLINE V any_power_apart(V x, V y) {
  return any_power(x, y);
}

// x^y, given its value in the lanes that are `known`.
template <class M, class V>
HWY_INLINE V complete(M known, V power, V x, V y) {
  if (HWY_LIKELY(hn::AllTrue(hn::DFromV<V>(), known))) return power;
  return choose(known, power, any_power_apart(x, y));
}

// For one small exponent in all lanes.
struct SmallPower : Functor {
  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x, V y) {
    const V power = small_power(x, static_cast<int>(2 * hn::GetLane(y)));
    return complete(stayed_in_range(power, x), power, x, y);
  }
};

// The commonest of those are compiled.
template <int kHalves>
struct FixedPower : Functor {
  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    static_assert(-8 <= kHalves && kHalves <= 8);
    const V power = small_power(x, kHalves);
    if (HWY_LIKELY(is_moderate(x))) return power;
    return complete(stayed_in_range(power, x), power, x, splat<V>(kHalves / 2.0));
  }
};

// x^(1/2), which unlike sqrt is positive for -0 and for minus infinity.
struct HalfPower : Functor {
  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    return choose(hn::IsInf(x), hn::Abs(x), hn::Sqrt(x + splat<V>(0)));
  }
};

// The powers 2, 1/2, -1 and 1 have faster ways, so they take those wherever they occur.
template <class V>
HWY_INLINE V apply_shortcuts(V power, V x, V y) {
  const V one = splat<V>(1);
  power = choose(hn::Eq(y, splat<V>(2)), x * x, power);
  power = choose(hn::Eq(y, splat<V>(0.5)), HalfPower::apply(0, x), power);
  power = choose(hn::Eq(y, splat<V>(-1)), one / x, power);
  return choose(hn::Eq(y, splat<V>(0)), one, choose(hn::Eq(y, one), x, power));
}

template <class V>
HWY_NOINLINE V with_small_powers(V x, V y) {
  const V power = small_powers(x, y);
  const auto known = hn::And(is_small_power(y), stayed_in_range(power, x));
  return apply_shortcuts(complete(known, power, x, y), x, y);
}

struct Pow : Functor {
  template <class T>
  static constexpr bool kAccepts = !kIsBool<T>;
  // Negative exponents have been refused by now.
  static constexpr bool kIgnoresSign = true;
  template <class T>
  static constexpr Looping kLooping = kIsComplex<T> ? Looping::compiled : Looping::computed;

  template <class T>
  static HWY_INLINE T element(T x, T y) {
    return ComplexFunctions<ComponentOf<T>>::pow(x, y);
  }

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> s, V x, V y) {
    if constexpr (std::is_integral_v<T>) {
      // Repeated squaring.
      const V one = hn::Set(s.d, 1);
      V power = choose(hn::TestBit(y, one), x, one);
      while (y = hn::ShiftRight<1>(y), !hn::AllTrue(s.d, hn::Eq(y, hn::Zero(s.d)))) {
        x = Multiply::apply(s, x, x);
        power = choose(hn::TestBit(y, one), Multiply::apply(s, power, x), power);
      }
      return power;
    } else if constexpr (!kHasFma) {
      return apply_shortcuts(any_power(x, y), x, y);
    } else {
      return HWY_LIKELY(hn::AllFalse(s.d, is_small_power(y))) ? any_power(x, y)
                                                              : with_small_powers(x, y);
    }
  }

  template <class T>
  static MapKernel shortcut_for(T y) {
    const auto unary = [](tsr_unary_op op) { return unary_kernels(kIsa, op, dtype_of<T>())[0]; };
    if (y == T{2}) return unary(TSR_SQUARE);
    if (y == T{1}) return unary(TSR_POSITIVE);
    if constexpr (kIsInexact<T>) {
      if (y == T{-1}) return unary(TSR_RECIPROCAL);
      if constexpr (kIsComplex<T>) {
        if (y == T{0.5}) return unary(TSR_SQRT);
      } else {
        if (y == T{0.5}) return computed<HalfPower, T, 0, 0>;
      }
    }
    if constexpr (std::is_floating_point_v<T> && kHasFma) {
      if (y == 3) return streamed<FixedPower<6>, T, 0, 0>;
      if (y == 4) return computed<FixedPower<8>, T, 0, 0>;
      if (y == -2) return computed<FixedPower<-4>, T, 0, 0>;
      if (y == -0.5) return computed<FixedPower<-1>, T, 0, 0>;
      if (y != 0 && hn::AllTrue(Simd<T>::d, is_small_power(Simd<T>::broadcast(y))))
        return computed<SmallPower, T, 0b10, 0, 1>;
    }
    return kernel_for<Pow, T, T, 0b10, 0, 1>();
  }

  template <class T>
  static void with_single(const std::byte* const* inputs, std::byte* result, int64_t count) {
    shortcut_for (*reinterpret_cast<const T*>(inputs[1]))(inputs, result, count);
  }
};

struct Hypot : Functor {
  template <class T>
  static constexpr bool kAccepts = std::is_floating_point_v<T>;
  template <class T>
  static constexpr Looping kLooping = Looping::computed;

  template <class S, class V>
  static HWY_INLINE V apply(S s, V a, V b) {
    return complex_abs(s.d, Complex<V>{a, b});
  }
};

}  // namespace

TENSOR_DEFINE_FAMILY(power_kernels, TENSOR_POWER_OPS)

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TENSOR_EXPORT_FAMILY(power_kernels)
#endif
