// The elementwise operations that other kernels build on. Each is written once, for any vector
// `Simd<T>` of a type it accepts.
#if defined(TENSOR_KERNELS_FUNCTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_FUNCTORS_INL_H
#undef TENSOR_KERNELS_FUNCTORS_INL_H
#else
#define TENSOR_KERNELS_FUNCTORS_INL_H
#endif

#include <type_traits>

#include "kernels/complex-inl.h"
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

template <class T>
inline constexpr bool kIsBool = std::is_same_v<T, Bool>;

template <class T>
inline constexpr bool kIsInexact = std::is_floating_point_v<ComponentOf<T>>;

// The loop that makes a kernel of a functor. The first two call its `apply` on vectors, and the
// others its `element` on plain values.
enum class Looping : uint8_t {
  streamed,  // unrolled and aligned, for what memory bounds
  computed,  // one copy of the functor, for what arithmetic bounds
  compiled,  // vectorised by the compiler, for what changes width or Highway lacks
  shared,    // one scalar loop for all instruction sets
};

// The defaults, which a functor overrides by declaring its own.
struct Functor {
  template <class T>
  static constexpr bool kAccepts = true;

  template <class T>
  using Answer = T;

  // Whether signed integers can use the kernels of unsigned ones.
  static constexpr bool kIgnoresSign = false;

  template <class T>
  static constexpr Looping kLooping = Looping::streamed;
};

// Bool bytes as exactly 0 or 1.
template <class S, class V>
HWY_INLINE V truth(S s, V bytes) {
  return hn::Min(bytes, hn::Set(s.d, 1));
}

struct Negative : Functor {
  template <class T>
  static constexpr bool kAccepts = !kIsBool<T>;
  static constexpr bool kIgnoresSign = true;

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> s, V x) {
    if constexpr (kIsComplex<T>) {
      return {hn::Neg(x.re), hn::Neg(x.im)};
    } else if constexpr (kIsInexact<T>) {
      return hn::Neg(x);
    } else {
      return hn::Sub(hn::Zero(s.d), x);
    }
  }
};

struct Abs : Functor {
  template <class T>
  using Answer = ComponentOf<T>;

  template <class T, class D, class V>
  static HWY_INLINE auto apply(Simd<T, D> s, V x) {
    if constexpr (kIsComplex<T>) {
      return complex_abs(s.d, x);
    } else if constexpr (kIsInexact<T>) {
      return hn::Abs(x);
    } else if constexpr (std::is_signed_v<T>) {
      return hn::Max(x, Negative::apply(s, x));
    } else {
      return kIsBool<T> ? truth(s, x) : x;
    }
  }
};

struct Sqrt : Functor {
  template <class T>
  static constexpr bool kAccepts = kIsInexact<T>;

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> s, V x) {
    if constexpr (kIsComplex<T>) {
      return complex_sqrt(s.d, x);
    } else {
      return hn::Sqrt(x);
    }
  }
};

struct Conj : Functor {
  template <class T>
  static constexpr bool kAccepts = !kIsBool<T>;
  static constexpr bool kIgnoresSign = true;

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> /*s*/, V x) {
    if constexpr (kIsComplex<T>) x.im = hn::Neg(x.im);
    return x;
  }
};

struct Add : Functor {
  static constexpr bool kIgnoresSign = true;

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> s, V a, V b) {
    if constexpr (kIsComplex<T>) {
      return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
    } else if constexpr (kIsBool<T>) {
      return truth(s, hn::Or(a, b));
    } else {
      return hn::Add(a, b);
    }
  }
};

struct Subtract : Functor {
  template <class T>
  static constexpr bool kAccepts = !kIsBool<T>;
  static constexpr bool kIgnoresSign = true;

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> /*s*/, V a, V b) {
    if constexpr (kIsComplex<T>) {
      return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
    } else {
      return hn::Sub(a, b);
    }
  }
};

struct Multiply : Functor {
  static constexpr bool kIgnoresSign = true;

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> s, V a, V b) {
    if constexpr (kIsComplex<T>) {
      return complex_multiply(a, b);
    } else if constexpr (kIsBool<T>) {
      return truth(s, hn::Min(a, b));
    } else if constexpr (sizeof(T) == 1 && Simd<T, D>::kLanes > 1) {
      // x86 cannot multiply bytes, so the even and odd ones go through 16-bit lanes.
      const hn::Repartition<uint16_t, D> pairs;
      const auto x = hn::BitCast(pairs, a);
      const auto y = hn::BitCast(pairs, b);
      const auto low_byte = hn::Set(pairs, 0xFF);
      const auto even = hn::And(low_byte, hn::Mul(x, y));
      const auto odd = hn::Mul(hn::ShiftRight<8>(x), hn::AndNot(low_byte, y));
      return hn::BitCast(s.d, hn::Or(even, odd));
    } else {
      return hn::Mul(a, b);
    }
  }
};

struct Divide : Functor {
  template <class T>
  static constexpr bool kAccepts = kIsInexact<T>;

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> s, V a, V b) {
    if constexpr (kIsComplex<T>) {
      return complex_divide(s.d, a, b);
    } else {
      return hn::Div(a, b);
    }
  }
};

// Of two zeros, or with NaN in `b`, the answer is `b`. So it is for x86's instructions, but not for
// Arm's.
template <bool kLarger>
struct Extreme : Functor {
  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> s, V a, V b) {
    if constexpr (kIsComplex<T>) {
      const auto beaten = kLarger ? precedes(a, b) : precedes(b, a);
      return choose(hn::AndNot(has_nan(a), hn::Or(beaten, has_nan(b))), b, a);
    } else if constexpr (kIsInexact<T> && HWY_ARCH_X86 != 0 && HWY_TARGET != HWY_SCALAR) {
      return choose(hn::Eq(a, a), kLarger ? hn::Max(a, b) : hn::Min(a, b), a);
    } else if constexpr (kIsInexact<T>) {
      return choose(hn::Or(kLarger ? hn::Gt(a, b) : hn::Lt(a, b), hn::IsNaN(a)), a, b);
    } else {
      const V extreme = kLarger ? hn::Max(a, b) : hn::Min(a, b);
      return kIsBool<T> ? truth(s, extreme) : extreme;
    }
  }
};

using Maximum = Extreme<true>;
using Minimum = Extreme<false>;

// The type whose kernels serve T.
template <class Op, class T, bool = Op::kIgnoresSign&& std::is_integral_v<T>>
struct KernelTypeOf : std::type_identity<T> {};
template <class Op, class T>
struct KernelTypeOf<Op, T, true> : std::make_unsigned<T> {};
template <class Op, class T>
using KernelType = typename KernelTypeOf<Op, T>::type;

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
