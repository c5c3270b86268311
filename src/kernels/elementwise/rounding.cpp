#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <type_traits>

#include "kernels/elementwise/complex_functions.h"
#include "kernels/elementwise/families.h"
#include "kernels/scalar/arithmetic.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/rounding.cpp"
#include <hwy/foreach_target.h>

#include "kernels/elementwise/divisor-inl.h"
#include "kernels/elementwise/quotient-inl.h"
#include "kernels/elementwise/reals-inl.h"
#include "kernels/elementwise/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

enum class Direction : uint8_t { up, down, inwards, nearest };

template <Direction kDirection, class V>
HWY_INLINE V to_integer(V x) {
  if constexpr (HWY_TARGET == HWY_SCALAR) {
    // Highway's portable forms lose the sign of zero, and some pass through int32.
    const auto lane = hn::GetLane(x);
    if (kDirection == Direction::up) return splat<V>(std::ceil(lane));
    if (kDirection == Direction::down) return splat<V>(std::floor(lane));
    return splat<V>(kDirection == Direction::inwards ? std::trunc(lane) : std::rint(lane));
  } else {
    if (kDirection == Direction::up) return hn::Ceil(x);
    if (kDirection == Direction::down) return hn::Floor(x);
    return kDirection == Direction::inwards ? hn::Trunc(x) : hn::Round(x);
  }
}

template <Direction kDirection>
struct ToInteger : Functor {
  template <class T>
  static constexpr bool kAccepts = !kIsComplex<T> || kDirection == Direction::nearest;
  template <class T>
  static constexpr bool kKeeps = !kIsInexact<T>;

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> /*s*/, V x) {
    if constexpr (kIsComplex<T>) {
      return {to_integer<kDirection>(x.re), to_integer<kDirection>(x.im)};
    } else {
      return to_integer<kDirection>(x);
    }
  }
};

using Ceil = ToInteger<Direction::up>;
using Floor = ToInteger<Direction::down>;
using Trunc = ToInteger<Direction::inwards>;
using Round = ToInteger<Direction::nearest>;

struct Sign : Functor {
  template <class T>
  static constexpr bool kAccepts = !kIsBool<T>;
  template <class T>
  static constexpr Looping kLooping = kIsComplex<T> ? Looping::shared : Looping::computed;

  template <class T>
  static T element(T z) {
    return ComplexFunctions<ComponentOf<T>>::sign(z);
  }

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> s, V x) {
    const V one = hn::Set(s.d, 1);
    if constexpr (kIsInexact<T>) {
      return choose(hn::IsNaN(x), x,
                    hn::IfThenZeroElse(hn::Eq(x, hn::Zero(s.d)), hn::CopySign(one, x)));
    } else if constexpr (std::is_signed_v<T>) {
      return hn::Max(hn::Min(x, one), hn::Set(s.d, -1));
    } else {
      return hn::Min(x, one);
    }
  }
};

struct Reciprocal : Functor {
  template <class T>
  static constexpr bool kAccepts = !kIsBool<T>;
  template <class T>
  static constexpr Looping kLooping = Looping::computed;

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> s, V x) {
    if constexpr (kIsInexact<T>) {
      return Quotient::apply(s, s.broadcast(T{1}), x);
    } else {
      return hn::IfThenElseZero(hn::Eq(Abs::apply(s, x), hn::Set(s.d, 1)), x);
    }
  }
};

template <class T>
struct Division {
  T quotient;
  T remainder;
};

// Rounds towards zero. Floats hold the quotients of narrow integers exactly, and they vectorise.
template <class T>
HWY_INLINE T truncated_quotient(T a, T b) {
  using Exact =
      std::conditional_t<sizeof(T) == 8, T, std::conditional_t<sizeof(T) == 4, double, float>>;
  return static_cast<T>(static_cast<Exact>(a) / static_cast<Exact>(b));
}

// The two divisors that can trap, 0 and -1, are never divided by. Both leave no remainder.
template <class T>
HWY_INLINE Division<T> divide_integers(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
  const T divisor = b == 0 || negates ? T{1} : b;
  T quotient = truncated_quotient(a, divisor);
  auto remainder = static_cast<T>(a - quotient * divisor);
  if constexpr (std::is_signed_v<T>) {
    const auto too_high = static_cast<T>((remainder != 0) & ((remainder ^ divisor) < 0));
    remainder += divisor & -too_high;
    const auto negated = static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(a));
    quotient = negates ? negated : static_cast<T>(quotient - too_high);
  }
  return {b == 0 ? T{0} : quotient, remainder};
}

template <class T>
T scalar_fmod(T a, T b) {
  return static_cast<T>(scalar::fmod(a, b));
}

// C's fmod. While the quotient fits the significand, it is at most one too high, and the fused
// remainder is exact.
template <class V>
HWY_INLINE V real_fmod(V a, V b) {
  if constexpr (!kHasFma) {
    return splat<V>(scalar_fmod(hn::GetLane(a), hn::GetLane(b)));
  } else {
    const V divisor = hn::Abs(b);
    const V quotient = hn::Trunc(hn::Abs(a) / divisor);
    const V rest = hn::NegMulAdd(quotient, divisor, hn::Abs(a));
    const V size = choose(rest < splat<V>(0), rest + divisor, rest);
    const auto hard = hn::Or(quotient > splat<V>(0x1p23, 0x1p52), hn::IsInf(b));
    return redo_lanes(hard, hn::Or(size, sign_bit_of(a)), &scalar_fmod<RealOf<V>>, a, b);
  }
}

// Python's divmod: the quotient is that of the exact remainder, so 1 // 0.1 is 9.
template <class V>
HWY_INLINE Division<V> divide_reals(V a, V b) {
  const V zero = splat<V>(0);
  const V one = splat<V>(1);
  const V rest = real_fmod(a, b);
  const auto too_high = hn::AndNot(hn::Eq(rest, zero), hn::Xor(rest < zero, b < zero));
  const V nearly = (a - rest) / b - hn::IfThenElseZero(too_high, one);
  const V below = to_integer<Direction::down>(nearly);
  const V whole = choose(nearly - below > splat<V>(0.5), below + one, below);
  const V plain = a / b;
  return {choose(hn::Eq(b, zero), plain, hn::CopySign(whole, plain)),
          hn::CopySign(choose(too_high, rest + b, rest), b)};
}

template <bool kRemainder>
struct DivideDown : Functor {
  template <class T>
  static constexpr bool kAccepts = std::is_arithmetic_v<T>;
  template <class T>
  static constexpr Looping kLooping = kIsInexact<T> ? Looping::computed
                                      : kHasFma     ? Looping::compiled
                                                    : Looping::shared;

  template <class T>
  static HWY_INLINE T element(T a, T b) {
    const Division<T> division = divide_integers(a, b);
    return kRemainder ? division.remainder : division.quotient;
  }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V a, V b) {
    const Division<V> division = divide_reals(a, b);
    return kRemainder ? division.remainder : division.quotient;
  }

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> /*s*/, V a, const Divisor<T>& b) {
    return kRemainder ? b.remainder(a) : b.quotient(a);
  }

  template <std::integral T>
  static void with_single(const std::byte* const* inputs, std::byte* result, int64_t count) {
    // Finding the multiplier costs as much as a few divisions.
    constexpr int64_t kFewest = std::max<int64_t>(Simd<T>::kLanes, 8);
    const T b = *reinterpret_cast<const T*>(inputs[1]);
    if (count < kFewest || b == 0 || b == 1 || (std::is_signed_v<T> && b == static_cast<T>(-1)))
      return kernel_for<DivideDown, T, T, 0b10, 0, 1>()(inputs, result, count);
    stream_vectors<DivideDown, T>(reinterpret_cast<T*>(result), count, Source<T, false>(inputs[0]),
                                  Divisor<T>(b));
  }
};

using FloorDivide = DivideDown<false>;
using Remainder = DivideDown<true>;

}  // namespace

TENSOR_DEFINE_FAMILY(rounding_kernels, TENSOR_ROUNDING_OPS)

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TENSOR_EXPORT_FAMILY(rounding_kernels)
#endif
