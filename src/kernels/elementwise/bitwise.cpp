#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "kernels/elementwise/families.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/bitwise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/elementwise/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

struct Bitwise : Functor {
  template <class T>
  static constexpr bool kAccepts = std::is_integral_v<T> || kIsBool<T>;
  static constexpr bool kIgnoresSign = true;
  static constexpr bool kCommutes = true;
};

// The bits of an integer, or a bool as 0 or 1.
template <class T, class D, class V>
HWY_INLINE V bits_of(Simd<T, D> s, V x) {
  return kIsBool<T> ? truth(s, x) : x;
}

struct Invert : Bitwise {
  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> s, V x) {
    return kIsBool<T> ? hn::Xor(truth(s, x), hn::Set(s.d, 1)) : hn::Not(x);
  }
};

struct BitAnd : Bitwise {
  template <class S, class V>
  static HWY_INLINE V apply(S s, V a, V b) {
    return hn::And(bits_of(s, a), bits_of(s, b));
  }
};

struct BitOr : Bitwise {
  template <class S, class V>
  static HWY_INLINE V apply(S s, V a, V b) {
    return bits_of(s, hn::Or(a, b));
  }
};

struct BitXor : Bitwise {
  template <class S, class V>
  static HWY_INLINE V apply(S s, V a, V b) {
    return hn::Xor(bits_of(s, a), bits_of(s, b));
  }
};

// A count that is negative or too large shifts every bit out.
struct Shift : Functor {
  template <class T>
  static constexpr bool kAccepts = std::is_integral_v<T>;
  template <class T>
  static constexpr Looping kLooping = sizeof(T) == 1 ? Looping::streamed : Looping::compiled;

  template <class T>
  static constexpr std::make_unsigned_t<T> kLastBit = 8 * sizeof(T) - 1;

  // No instruction shifts bytes by their own counts, so each bit of the count has a turn.
  template <bool kLeft, class T, class D, class V>
  static HWY_INLINE V shift_bytes(Simd<T, D> s, V x, V count) {
    const auto has = [&](int bit) HWY_ATTR { return hn::TestBit(count, hn::Set(s.d, bit)); };
    const auto fill = !kLeft && std::is_signed_v<T> ? hn::ShiftRight<7>(x) : hn::Zero(s.d);
    x = hn::IfThenElse(has(1), kLeft ? hn::ShiftLeft<1>(x) : hn::ShiftRight<1>(x), x);
    x = hn::IfThenElse(has(2), kLeft ? hn::ShiftLeft<2>(x) : hn::ShiftRight<2>(x), x);
    x = hn::IfThenElse(has(4), kLeft ? hn::ShiftLeft<4>(x) : hn::ShiftRight<4>(x), x);
    return hn::IfThenElse(hn::Eq(hn::And(count, hn::Set(s.d, 7)), count), x, fill);
  }
};

struct LeftShift : Shift {
  static constexpr bool kIgnoresSign = true;

  template <class T>
  static HWY_INLINE T element(T x, T count) {
    const auto shifted = static_cast<T>(x << (count & kLastBit<T>));
    return count <= kLastBit<T> ? shifted : 0;
  }

  template <class S, class V>
  static HWY_INLINE V apply(S s, V x, V count) {
    return shift_bytes<true>(s, x, count);
  }
};

struct RightShift : Shift {
  template <class T>
  static HWY_INLINE T element(T x, T count) {
    const auto steps = static_cast<std::make_unsigned_t<T>>(count);
    const auto shifted = static_cast<T>(x >> (steps < kLastBit<T> ? steps : kLastBit<T>));
    return std::is_signed_v<T> || steps <= kLastBit<T> ? shifted : 0;
  }

  template <class S, class V>
  static HWY_INLINE V apply(S s, V x, V count) {
    return shift_bytes<false>(s, x, count);
  }
};

struct CopySign : Functor {
  template <class T>
  static constexpr bool kAccepts = std::is_floating_point_v<T>;

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V size, V sign) {
    return hn::CopySign(size, sign);
  }
};

// A 16-bit float's neighbour is not its neighbour in float32, so those have kernels of their own.
struct NextAfter : Functor {
  template <class T>
  static constexpr bool kAccepts = std::is_floating_point_v<T> || kIsHalf<T>;
  static constexpr bool kTakesHalves = true;
  template <class T>
  static constexpr Looping kLooping = kIsHalf<T> ? Looping::shared : Looping::compiled;

  template <class T>
  static HWY_INLINE T element(T from, T towards) {
    using Bits = hwy::UnsignedFromSize<sizeof(T)>;
    constexpr Bits kSign = Bits{1} << (8 * sizeof(T) - 1);
    const auto x = value_of(from);
    const auto y = value_of(towards);
    const auto start = std::bit_cast<Bits>(from);
    const auto goal = std::bit_cast<Bits>(towards);
    Bits next = (x < y) == (x > 0) ? start + 1 : start - 1;
    next = x == 0 ? (goal & kSign) | 1U : next;
    next = x == y || std::isnan(y) ? goal : next;
    return std::bit_cast<T>(std::isnan(x) ? start : next);
  }

  template <class T>
  static HWY_INLINE auto value_of(T x) {
    if constexpr (kIsHalf<T>) {
      return x.widen();
    } else {
      return x;
    }
  }
};

}  // namespace

// NOLINTNEXTLINE(bugprone-branch-clone): logical operations share the bitwise functors
TENSOR_DEFINE_FAMILY(bitwise_kernels, TENSOR_BITWISE_OPS)

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TENSOR_EXPORT_FAMILY(bitwise_kernels)
#endif
