// Divides many integers by one, with a product and shifts, after Granlund and Montgomery.
#if defined(TENSOR_KERNELS_ELEMENTWISE_DIVISOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_ELEMENTWISE_DIVISOR_INL_H
#undef TENSOR_KERNELS_ELEMENTWISE_DIVISOR_INL_H
#else
#define TENSOR_KERNELS_ELEMENTWISE_DIVISOR_INL_H
#endif

#include <bit>
#include <cstdint>
#include <type_traits>

#include "kernels/functors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

// An unsigned type that holds the product of two U.
__extension__ template <class U>
using DoubleWidth = std::conditional_t<sizeof(U) == 8, unsigned __int128, uint64_t>;

// The upper half of each product of unsigned lanes. All those of `b` are equal.
template <class D, class V>
HWY_INLINE V multiply_high(D d, V a, V b) {
  using U = hn::TFromD<D>;
  constexpr int kBits = 8 * sizeof(U);
  if constexpr (hn::MaxLanes(D()) == 1) {
    return hn::Set(d, static_cast<U>(DoubleWidth<U>{hn::GetLane(a)} * hn::GetLane(b) >> kBits));
  } else if constexpr (kBits == 16) {
    return hn::MulHigh(a, b);
  } else if constexpr (kBits == 64) {
    const hn::Repartition<uint32_t, D> halves;
    const auto product = [&](V x, V y) HWY_ATTR {
      return hn::MulEven(hn::BitCast(halves, x), hn::BitCast(halves, y));
    };
    const V a_high = hn::ShiftRight<32>(a);
    const V b_high = hn::ShiftRight<32>(b);
    const V first = product(a_high, b) + hn::ShiftRight<32>(product(a, b));
    const V second = product(a, b_high) + (first & hn::Set(d, UINT32_MAX));
    return product(a_high, b_high) + hn::ShiftRight<32>(first) + hn::ShiftRight<32>(second);
  } else {
    // The even and the odd lanes take turns in the lower half of lanes twice as wide.
    const hn::RepartitionToWide<D> pairs;
    const auto lower = hn::Set(pairs, static_cast<U>(~U{0}));
    const auto product = [&](auto x) HWY_ATTR {
      if constexpr (kBits == 8) {
        return hn::Mul(x & lower, hn::BitCast(pairs, b) & lower);
      } else {
        return hn::MulEven(hn::BitCast(d, x), b);
      }
    };
    const auto even = product(hn::BitCast(pairs, a));
    const auto odd = product(hn::ShiftRight<kBits>(hn::BitCast(pairs, a)));
    return hn::BitCast(d, hn::ShiftRight<kBits>(even) | hn::AndNot(lower, odd));
  }
}

// For a value that is none of 0, 1 and -1.
template <class T>
class Divisor {
  using U = std::make_unsigned_t<T>;
  using V = typename Simd<T>::Vector;
  using Sizes = Simd<U>;

 public:
  HWY_INLINE explicit Divisor(T value) : value_(Simd<T>::broadcast(value)) {
    const bool is_negative = std::is_signed_v<T> && value < T{1};
    const auto size = static_cast<U>(is_negative ? U{0} - static_cast<U>(value) : value);
    shift_ = static_cast<int>(std::bit_width(static_cast<U>(size - 1))) - 1;
    // An unsigned dividend has one more bit, and so has its multiplier, whose top bit is implied.
    const DoubleWidth<U> scale = (DoubleWidth<U>{1} << (8 * sizeof(U) + shift_)) - 1;
    multiplier_ =
        Sizes::broadcast(static_cast<U>((std::is_signed_v<T> ? scale : 2 * scale + 1) / size + 1));
    negative_ = Simd<T>::broadcast(is_negative ? static_cast<T>(-1) : T{0});
  }

  // As an input of a loop, it is the same everywhere.
  HWY_INLINE const Divisor& at(int64_t /*index*/) const { return *this; }

  // Rounds down.
  HWY_INLINE V quotient(V a) const {
    if constexpr (std::is_signed_v<T>) {
      // A negative quotient is the complement of that of |a| - 1.
      const Simd<T> s;
      const V positive = hn::Not(negative_);
      const V opposite = hn::VecFromMask(s.d, hn::Gt(a ^ positive, positive));
      const auto size = hn::BitCast(Sizes::d, hn::Add(a, negative_) ^ negative_ ^ opposite);
      const auto high = multiply_high(Sizes::d, size, multiplier_);
      return hn::BitCast(s.d, hn::ShiftRightSame(high, shift_)) ^ opposite;
    } else {
      const V high = multiply_high(Sizes::d, a, multiplier_);
      return hn::ShiftRightSame(hn::Add(high, hn::ShiftRight<1>(hn::Sub(a, high))), shift_);
    }
  }

  HWY_INLINE V remainder(V a) const {
    const auto bits = [](V x) HWY_ATTR { return hn::BitCast(Sizes::d, x); };
    return hn::BitCast(Simd<T>::d,
                       hn::Sub(bits(a), Multiply::apply(Sizes(), bits(quotient(a)), bits(value_))));
  }

 private:
  V value_;
  V negative_;  // all ones or none
  typename Sizes::Vector multiplier_;
  int shift_;
};

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
