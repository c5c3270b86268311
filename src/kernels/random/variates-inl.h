// Standard variates from random words. Every step is one correctly rounded operation, never a fused
// one, so all targets give the same bits.
#if defined(TENSOR_KERNELS_RANDOM_VARIATES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_RANDOM_VARIATES_INL_H
#undef TENSOR_KERNELS_RANDOM_VARIATES_INL_H
#else
#define TENSOR_KERNELS_RANDOM_VARIATES_INL_H
#endif

#include <algorithm>
#include <bit>
#include <limits>
#include <numbers>

#include "kernels/random/distributions.h"
#include "kernels/random/polynomials.h"
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

// Sets the bits of the values from index `at` on that `mask` selects.
template <class D>
HWY_INLINE void mark_rejected(D d, hn::Mask<D> mask, size_t at, uint64_t* rejected) {
  uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<uint8_t*>(&bits));
  rejected[at / 64] |= bits << (at % 64);
}

// A variate is one long chain of dependent steps, more than the processor overlaps by itself. This
// many vectors go through each step together; more would not fit in AVX2's registers.
inline constexpr size_t kMostChains = 4;

// Works on batches of vectors that divide `Size` values.
template <class T, size_t Size = kRandomGroup>
class Variates {
 public:
  using Word = WordOf<T>;
  static constexpr hn::ScalableTag<T> d{};
  static constexpr hn::ScalableTag<Word> words{};
  static constexpr hn::ScalableTag<std::make_signed_t<Word>> signed_words{};
  using Vector = hn::Vec<hn::ScalableTag<T>>;
  using Words = hn::Vec<hn::ScalableTag<Word>>;

  static constexpr size_t kLanes = hn::MaxLanes(d);
  static constexpr int kBits = 8 * sizeof(T);

  static constexpr size_t kChains = std::min(Size / kLanes, kMostChains);
  static constexpr size_t kBatch = kChains * kLanes;
  using Batch = std::array<Vector, kChains>;
  using WordBatch = std::array<Words, kChains>;

  struct Points {
    Batch x;
    Batch y;
  };

  static HWY_INLINE Vector all(T value) { return hn::Set(d, value); }
  static HWY_INLINE Words bits_of(Vector x) { return hn::BitCast(words, x); }

  static HWY_INLINE WordBatch bits_of(const Batch& x) {
    WordBatch bits;
    for (size_t i = 0; i < kChains; ++i) bits[i] = bits_of(x[i]);
    return bits;
  }

  static HWY_INLINE Vector apply(Affine<T> map, Vector x) {
    return all(map.origin) + all(map.scale) * x;
  }

  // In [0, 1), from as many of the top bits as T holds.
  static HWY_INLINE Vector uniform(Words word) {
    return convert(hn::ShiftRight<kBits - kFraction - 1>(word)) * all(two_to(-kFraction - 1));
  }

  // -ln u for u = (word + 1/2) / 2^kBits is `whole` less a series in `s`.
  struct Reduced {
    Batch whole;
    Batch s;
  };

  // Both halves of an exponential variate take a factor, which as a power of two costs nothing.
  template <int Factor>
  static HWY_INLINE Reduced reduce(const WordBatch& word) {
    Reduced parts;
    for (size_t i = 0; i < kChains; ++i) {
      // Rounding u would lose the small logarithms, so it is kept as an exact sum of two parts.
      const Vector high = scaled<-kHalf>(hn::ShiftRight<kHalf>(word[i]), 0);
      const Vector low = scaled<-kBits>(word[i] & hn::Set(words, (Word{1} << kHalf) - 1), 0.5);
      reduce_sum<Factor>(high, low, parts.whole[i], parts.s[i]);
    }
    return parts;
  }

  template <int Factor>
  static HWY_INLINE Batch exponential(const Reduced& parts) {
    static constexpr auto kSeries = [] {
      auto coefficients = Polynomials<T>::kLogarithm;
      for (T& coefficient : coefficients) coefficient *= Factor;
      return coefficients;
    }();
    Batch result = horner_in_square(kSeries, parts.s);
    for (size_t i = 0; i < kChains; ++i) result[i] = parts.whole[i] - parts.s[i] * result[i];
    return result;
  }

  template <int Factor = 1>
  static HWY_INLINE Batch exponential(const WordBatch& word) {
    return exponential<Factor>(reduce<Factor>(word));
  }

  // -ln(1 + t), for t > -1.
  static HWY_INLINE Batch minus_log1p(const Batch& t) {
    Reduced parts;
    for (size_t i = 0; i < kChains; ++i) reduce_sum<1>(all(1), t[i], parts.whole[i], parts.s[i]);
    return exponential<1>(parts);
  }

  // x * 2^(exponent - halvings), for x below 2^60 and a whole exponent. The power of two is applied
  // in two halves, of which only the second can round a result other than 0.
  static HWY_INLINE Batch shrink(Batch x, const Batch& halvings, T exponent) {
    constexpr T kMostHalvings = 4096;
    constexpr T kVanishing = std::numeric_limits<T>::min_exponent - kFraction - 64;
    Batch whole;
    Batch rest;
    for (size_t i = 0; i < kChains; ++i) {
      const Vector bounded = hn::Min(halvings[i], all(kMostHalvings));
      whole[i] = nearest(bounded);
      rest[i] = whole[i] - bounded;
    }
    const Batch powers = horner(Polynomials<T>::kPowerOfTwo, rest);
    for (size_t i = 0; i < kChains; ++i) {
      const Vector n = hn::Max(all(exponent) - whole[i], all(kVanishing));
      const Vector half = nearest(n * all(0.5));
      // Some processors are slow to underflow, which tiny shapes would do all the time.
      const Vector kept = hn::IfThenElseZero(n > all(kVanishing), x[i] * powers[i]);
      x[i] = kept * two_to(half) * two_to(n - half);
    }
    return x;
  }

  // A uniform point on a circle. The word's two low bits choose a quarter and the rest an angle in
  // it, so there is no range to reduce.
  static HWY_INLINE Points on_circle(const Batch& squared_radius, const WordBatch& word) {
    Batch t;
    for (size_t i = 0; i < kChains; ++i) {
      const Words centred = hn::AndNot(hn::Set(words, 1), word[i]) | hn::Set(words, 2);
      t[i] = convert(centred) * all(two_to(1 - kBits));
    }
    const Batch cosine = horner_in_square(Polynomials<T>::kCosine, t);
    const Batch sine_over_t = horner_in_square(Polynomials<T>::kSine, t);
    Points points;
    for (size_t i = 0; i < kChains; ++i) {
      const Vector sign = hn::BitCast(d, hn::ShiftLeft<kBits - 1>(word[i]));
      const Vector length = hn::Xor(hn::Sqrt(squared_radius[i]), sign);
      const Vector along = length * cosine[i];
      const Vector across = length * (t[i] * sine_over_t[i]);
      points.x[i] = if_bit<1>(word[i], across, along);
      points.y[i] = if_bit<1>(word[i], along, across);
    }
    return points;
  }

 private:
  static constexpr int kHalf = kBits / 2;
  static constexpr int kFraction = std::numeric_limits<T>::digits - 1;
  static constexpr int kExponentBias = std::numeric_limits<T>::max_exponent - 1;

  static constexpr T two_to(int exponent) {
    return std::bit_cast<T>(static_cast<Word>(kExponentBias + exponent) << kFraction);
  }

  // Adding this leaves a small number's nearest integer in the low bits.
  static constexpr T kRounder = T{3} * (Word{1} << (kFraction - 1));

  static HWY_INLINE Vector nearest(Vector x) { return (x + all(kRounder)) - all(kRounder); }

  static HWY_INLINE Vector two_to(Vector whole) {
    return hn::BitCast(d, hn::ShiftLeft<kFraction>(bits_of(whole + all(kRounder + kExponentBias))));
  }

  static HWY_INLINE Vector convert(Words word) {
    return hn::ConvertTo(d, hn::BitCast(signed_words, word));
  }

  // (small + addend) * 2^Exponent, exactly. AVX2 cannot convert 64-bit integers, so `small` is
  // written into the fraction of a power of two, which is then subtracted.
  template <int Exponent>
  static HWY_INLINE Vector scaled(Words small, T addend) {
    constexpr T kCarrier = two_to(kFraction + Exponent);
    return hn::BitCast(d, small | bits_of(all(kCarrier))) -
           all(kCarrier - addend * two_to(Exponent));
  }

  // Finds f with high + low = (1 + f) * 2^e and 1 + f between sqrt(1/2) and sqrt(2). The parts stay
  // apart until 1 has been taken off. The products are exact, fused or not.
  template <int Factor>
  static HWY_INLINE void reduce_sum(Vector high, Vector low, Vector& whole, Vector& s) {
    const Words exponent = (bits_of(high + low) - bits_of(all(std::numbers::sqrt2_v<T> / 2))) &
                           hn::Set(words, ~Word{0} << kFraction);
    const Vector power = hn::BitCast(d, bits_of(all(1)) - exponent);
    const Vector f = hn::MulAdd(low, power, hn::MulSub(high, power, all(1)));
    whole = times_exponent(-Factor * std::numbers::ln2_v<T>, exponent);
    s = f / (f + all(2));
  }

  static HWY_INLINE Vector times_exponent(T factor, Words exponent) {
    if constexpr (kBits == 32) {
      return convert(exponent) * all(factor * two_to(-kFraction));
    } else {
      const Words negated = hn::ShiftRight<kFraction>(bits_of(all(1)) - exponent);
      return scaled<0>(negated, -kExponentBias) * all(-factor);
    }
  }

  template <int Bit>
  static HWY_INLINE Vector if_bit(Words word, Vector yes, Vector no) {
    const auto as_signed = [](auto x) HWY_ATTR { return hn::BitCast(signed_words, x); };
    return hn::BitCast(d, hn::IfNegativeThenElse(as_signed(hn::ShiftLeft<kBits - 1 - Bit>(word)),
                                                 as_signed(yes), as_signed(no)));
  }

  template <size_t Terms>
  static HWY_INLINE Batch horner(const std::array<T, Terms>& coefficients, const Batch& x) {
    Batch sums;
    for (Vector& sum : sums) sum = all(coefficients.back());
    for (size_t power = Terms - 1; power-- > 0;) {
      for (size_t i = 0; i < kChains; ++i) sums[i] = sums[i] * x[i] + all(coefficients[power]);
    }
    return sums;
  }

  template <size_t Terms>
  static HWY_INLINE Batch horner_in_square(const std::array<T, Terms>& coefficients, Batch x) {
    for (Vector& each : x) each = each * each;
    return horner(coefficients, x);
  }
};

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
