// What the functions of real numbers are built from. V is a vector of float or double.
#if defined(TENSOR_KERNELS_ELEMENTWISE_REALS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_ELEMENTWISE_REALS_INL_H
#undef TENSOR_KERNELS_ELEMENTWISE_REALS_INL_H
#else
#define TENSOR_KERNELS_ELEMENTWISE_REALS_INL_H
#endif

#include <array>
#include <cstddef>
#include <limits>
#include <type_traits>

#include "kernels/elementwise/polynomials.h"
#include "kernels/functors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

// The portable target's MulAdd rounds twice. Where that would lose digits, use `exact_mul_add`.
inline constexpr bool kHasFma = HWY_TARGET != HWY_SCALAR;

// A function whose `apply` serves real vectors, and whose `element` serves complex numbers.
//
// An `apply` may branch on what its lanes hold, but an ordinary lane must get the same bits either
// way: no answer depends on its neighbours.
struct Transcendental : Functor {
  template <class T>
  static constexpr bool kAccepts = kIsInexact<T>;
  template <class T>
  static constexpr Looping kLooping = kIsComplex<T> ? Looping::shared : Looping::computed;
};

struct RealTranscendental : Transcendental {
  template <class T>
  static constexpr bool kAccepts = std::is_floating_point_v<T>;
};

template <class V>
using RealOf = hn::TFromD<hn::DFromV<V>>;
template <class V>
using LimitsOf = std::numeric_limits<RealOf<V>>;
template <class V>
using FitsOf = Fits<RealOf<V>>;

template <class V>
inline constexpr int kFractionBits = LimitsOf<V>::digits - 1;
template <class V>
inline constexpr int kExponentBias = LimitsOf<V>::max_exponent - 1;

// Adding this to a moderate number rounds it to an integer, which the sum's lowest bits then hold.
template <class V>
inline constexpr double kRounder = 1.5 * power_of_two<double>(kFractionBits<V>);

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

template <class V>
HWY_INLINE V splat(double value) {
  return hn::Set(hn::DFromV<V>(), static_cast<RealOf<V>>(value));
}

template <class V>
HWY_INLINE V splat(double for_float, double for_double) {
  return splat<V>(sizeof(RealOf<V>) == sizeof(float) ? for_float : for_double);
}

// ln(2) in two parts. The first is short enough that its product with an exponent is exact.
template <class V>
HWY_INLINE V ln2_head() {
  return splat<V>(0x1.62e4p-1, 0x1.62e42fefa38p-1);
}
template <class V>
HWY_INLINE V ln2_tail() {
  return splat<V>(0x1.7f7d1cp-20, 0x1.ef35793c7673p-45);
}

template <class V>
HWY_INLINE auto to_bits(V x) {
  return hn::BitCast(hn::RebindToUnsigned<hn::DFromV<V>>(), x);
}

template <class V, class Bits>
HWY_INLINE V from_bits(Bits bits) {
  return hn::BitCast(hn::DFromV<V>(), bits);
}

template <class V>
HWY_INLINE V sign_bit_of(V x) {
  return hn::And(x, splat<V>(-0.0));
}

// Unlike a comparison, this counts -0.
template <class V>
HWY_INLINE auto has_sign_bit(V x) {
  const hn::DFromV<V> d;
  const hn::RebindToSigned<decltype(d)> integers;
  return hn::RebindMask(d, hn::Lt(hn::BitCast(integers, x), hn::Zero(integers)));
}

// These keep NaN, on which the instructions of x86 and Arm differ.
template <class V>
HWY_INLINE V at_most(V x, V limit) {
  return choose(x > limit, limit, x);
}
template <class V>
HWY_INLINE V at_least(V x, V limit) {
  return choose(x < limit, limit, x);
}

// Horner's rule on every kStep-th coefficient from kFirst on.
template <size_t kFirst, size_t kStep, class V, size_t kTerms>
HWY_INLINE V horner(V x, const std::array<RealOf<V>, kTerms>& coefficients) {
  const V coefficient = splat<V>(coefficients[kFirst]);
  if constexpr (kFirst + kStep < kTerms) {
    return hn::MulAdd(horner<kFirst + kStep, kStep>(x, coefficients), x, coefficient);
  }
  return coefficient;
}

// A long polynomial is split into two chains that run side by side. Its first term is added last,
// so that the split costs no accuracy.
template <class V, size_t kTerms>
HWY_INLINE V polynomial(V x, const std::array<RealOf<V>, kTerms>& coefficients) {
  constexpr size_t kLongestChain = 6;
  if constexpr (kTerms <= kLongestChain) {
    return horner<0, 1>(x, coefficients);
  } else {
    const V square = x * x;
    const V rest =
        hn::MulAdd(horner<2, 2>(square, coefficients), x, horner<1, 2>(square, coefficients));
    return hn::MulAdd(rest, x, splat<V>(coefficients[0]));
  }
}

// A number held as an unevaluated sum, for about twice the digits.
template <class V>
struct Wide {
  V head;
  V tail;
};

// Exact, if `larger` is 0 or its exponent is not below that of `smaller`.
template <class V>
HWY_INLINE Wide<V> wide_sum(V larger, V smaller) {
  const V sum = larger + smaller;
  return {sum, (larger - sum) + smaller};
}

template <class V>
HWY_INLINE Wide<V> wide_product(V a, V b) {
  const V product = a * b;
  if constexpr (kHasFma) {
    return {product, hn::MulSub(a, b, product)};
  } else {
    // Dekker's, from halves that are cut off and not rounded, so that they cannot overflow.
    constexpr int kCut = (LimitsOf<V>::digits + 1) / 2;
    const V mask = from_bits<V>(hn::ShiftLeft<kCut>(hn::Not(to_bits(splat<V>(0)))));
    const V p = hn::And(a, mask);
    const V q = hn::And(b, mask);
    return {product, (p * q - product) + p * (b - q) + (a - p) * q + (a - p) * (b - q)};
  }
}

// a * b + c, with no digits lost when they cancel.
template <class V>
HWY_INLINE V exact_mul_add(V a, V b, V c) {
  if constexpr (kHasFma) {
    return hn::MulAdd(a, b, c);
  } else {
    const auto [head, tail] = wide_product(a, b);
    return (head + c) + tail;
  }
}

template <class V>
using Lanes = std::array<RealOf<V>, hn::MaxLanes(hn::DFromV<V>())>;

template <class V>
HWY_INLINE Lanes<V> lanes_of(V x) {
  Lanes<V> lanes;
  hn::StoreU(x, hn::DFromV<V>(), lanes.data());
  return lanes;
}

template <class Function, class Array, class... Arrays>
[[gnu::cold]] HWY_NOINLINE void redo_marked(Function function, const Array& marks, Array& answers,
                                            const Arrays&... arguments) {
  for (size_t lane = 0; lane < marks.size(); ++lane) {
    if (marks[lane] != 0) answers[lane] = function(arguments[lane]...);
  }
}

// `answers`, except that the few lanes that are `hard` come from a scalar function.
template <class M, class V, class Function, class... Vectors>
HWY_INLINE V redo_lanes(M hard, V answers, Function function, Vectors... arguments) {
  const hn::DFromV<V> d;
  if (HWY_LIKELY(hn::AllFalse(d, hard))) return answers;
  Lanes<V> lanes = lanes_of(answers);
  redo_marked(function, lanes_of(hn::IfThenElseZero(hard, splat<V>(1))), lanes,
              lanes_of(arguments)...);
  return hn::LoadU(d, lanes.data());
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
