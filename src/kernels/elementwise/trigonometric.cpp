#include <complex>
#include <numbers>

#include "kernels/elementwise/families.h"
#include "kernels/scalar/complex.h"
#include "kernels/scalar/real.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/trigonometric.cpp"
#include <hwy/foreach_target.h>

#include "kernels/elementwise/reals-inl.h"
#include "kernels/elementwise/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// pi / 2 in three parts.
template <class V>
HWY_INLINE std::array<V, 3> right_angle() {
  return {splat<V>(0x1.921fb6p+0, 0x1.921fb54442d18p+0),
          splat<V>(-0x1.777a5cp-25, 0x1.1a62633145c07p-54),
          splat<V>(-0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110)};
}

// An angle as a number of right angles, and the sine and cosine of what is left.
template <class V>
class Quadrant {
 public:
  HWY_INLINE explicit Quadrant(V size)
      : shifted_(hn::MulAdd(size, splat<V>(2 * std::numbers::inv_pi), splat<V>(kRounder<V>))) {
    const V count = shifted_ - splat<V>(kRounder<V>);
    const auto [first, second, third] = right_angle<V>();
    const V r = hn::NegMulAdd(count, third,
                              hn::NegMulAdd(count, second, hn::NegMulAdd(count, first, size)));
    const V square = r * r;
    sine_ = hn::MulAdd(square * r, polynomial(square, FitsOf<V>::kSin), r);
    cosine_ = hn::MulAdd(square, polynomial(square, FitsOf<V>::kCos), splat<V>(1));
  }

  // Beyond this, three parts of pi are too few, and a scalar function takes over.
  static HWY_INLINE V limit() { return splat<V>(0x1p20, 0x1p46); }

  HWY_INLINE V sin() const { return hn::Xor(choose(is_odd(), cosine_, sine_), half_turns()); }
  HWY_INLINE V cos() const {
    return hn::Xor(choose(is_odd(), hn::Neg(sine_), cosine_), half_turns());
  }
  HWY_INLINE V tan() const {
    return choose(is_odd(), hn::Neg(cosine_), sine_) / choose(is_odd(), sine_, cosine_);
  }

 private:
  // Moves a bit of the count to the place of the sign.
  template <int kBit>
  HWY_INLINE V on_top() const {
    return from_bits<V>(hn::ShiftLeft<8 * sizeof(RealOf<V>) - 1 - kBit>(to_bits(shifted_)));
  }
  HWY_INLINE auto is_odd() const { return has_sign_bit(on_top<0>()); }
  HWY_INLINE V half_turns() const { return sign_bit_of(on_top<1>()); }

  V shifted_;
  V sine_;
  V cosine_;
};

template <class Op>
struct Circular : Transcendental {
  // Taking off right angles needs fused multiply-adds.
  template <class T>
  static constexpr Looping kLooping = kHasFma ? Transcendental::kLooping<T> : Looping::shared;

  template <class T, class D, class V>
  static HWY_INLINE V apply(Simd<T, D> /*s*/, V x) {
    const V size = hn::Abs(x);
    return redo_lanes(size > Quadrant<V>::limit(), Op::of(Quadrant<V>(size), sign_bit_of(x)),
                      &Op::template element<T>, x);
  }
};

struct Sin : Circular<Sin> {
  static auto element(auto x) { return decltype(x)(scalar::sin(x)); }

  template <class V>
  static HWY_INLINE V of(const Quadrant<V>& angle, V sign) {
    return hn::Xor(angle.sin(), sign);
  }
};

struct Cos : Circular<Cos> {
  static auto element(auto x) { return decltype(x)(scalar::cos(x)); }

  template <class V>
  static HWY_INLINE V of(const Quadrant<V>& angle, V /*sign*/) {
    return angle.cos();
  }
};

struct Tan : Circular<Tan> {
  static auto element(auto x) { return decltype(x)(scalar::tan(x)); }

  template <class V>
  static HWY_INLINE V of(const Quadrant<V>& angle, V sign) {
    return hn::Xor(angle.tan(), sign);
  }
};

template <class V>
HWY_INLINE V plus_right_angles(V angle, V count) {
  const std::array<V, 3> parts = right_angle<V>();
  return hn::MulAdd(count, parts[0], hn::MulAdd(count, parts[1], angle));
}

template <class V>
HWY_INLINE V small_atan(V t) {
  const V square = t * t;
  return hn::MulAdd(square * t, polynomial(square, FitsOf<V>::kAtan), t);
}

// The angle is a multiple of pi / 4, plus or minus the arctangent of at most 1/2.
template <class V>
HWY_INLINE V real_atan2(V y, V x) {
  const V one = splat<V>(1);
  const auto steep = hn::Abs(y) > hn::Abs(x);
  const V low = hn::Abs(choose(steep, x, y));
  const V high = hn::Abs(choose(steep, y, x));

  // Near the diagonal, the tangent of the angle to it. Halving keeps the sum finite.
  const auto diagonal = hn::Or(low + low > high, hn::Eq(low, splat<V>(kInfinity)));
  const V scale = choose(high > one, splat<V>(0.5), one);
  const V rise = choose(diagonal, (low - high) * scale, low);
  const V run = choose(diagonal, hn::MulAdd(low, scale, high * scale), high);
  const V rest = small_atan(hn::IfThenZeroElse(hn::Eq(low, high), rise / run));

  V right_angles = hn::IfThenElseZero(diagonal, splat<V>(0.5));
  right_angles = choose(steep, one - right_angles, right_angles);
  right_angles = choose(has_sign_bit(x), splat<V>(2) - right_angles, right_angles);
  const V signed_rest = hn::Xor(choose(steep, hn::Neg(rest), rest), sign_bit_of(x));
  return hn::CopySign(plus_right_angles(signed_rest, right_angles), y);
}

// Arcsines and arccosines are right angles plus or minus the arcsine of at most 1/2: that of x, or
// twice that of sqrt((1 - |x|) / 2) if x is far from 0.
template <class V>
class Chord {
 public:
  HWY_INLINE explicit Chord(V x)
      : size_(hn::Abs(x)), square_(hn::NegMulAdd(size_, splat<V>(2), splat<V>(2))) {}

  HWY_INLINE auto is_far() const { return size_ > splat<V>(0.5); }
  HWY_INLINE V length() const { return hn::Sqrt(square_); }

  // `first` is the first term of the series: x or the length, with either sign.
  HWY_INLINE V angle(V right_angles, V first) const {
    const V square = choose(is_far(), square_ * splat<V>(0.25), size_ * size_);
    const std::array<V, 3> parts = right_angle<V>();
    return hn::MulAdd(right_angles, parts[0], first) +
           hn::MulAdd(first * square, polynomial(square, FitsOf<V>::kAsin),
                      right_angles * parts[1]);
  }

 private:
  V size_;
  V square_;
};

struct Asin : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::asin(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    const Chord<V> chord(x);
    return hn::CopySign(chord.angle(hn::IfThenElseZero(chord.is_far(), splat<V>(1)),
                                    choose(chord.is_far(), hn::Neg(chord.length()), hn::Abs(x))),
                        x);
  }
};

struct Acos : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::acos(z)); }

  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    const Chord<V> chord(x);
    const V one = splat<V>(1);
    return chord.angle(one - hn::IfThenElseZero(chord.is_far(), hn::CopySign(one, x)),
                       choose(chord.is_far(), hn::CopySign(chord.length(), x), hn::Neg(x)));
  }
};

struct Atan : Transcendental {
  static auto element(auto z) { return decltype(z)(scalar::atan(z)); }

  // This is real_atan2(x, 1), without the steps that the 1 makes needless.
  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V x) {
    const V one = splat<V>(1);
    const V size = hn::Abs(x);
    const auto diagonal = size > splat<V>(0.5);
    const auto steep = hn::Ge(size, splat<V>(2));
    const V rise = hn::IfThenZeroElse(steep, size) - hn::IfThenElseZero(diagonal, one);
    const V run = hn::IfThenElseZero(diagonal, size) + hn::IfThenZeroElse(steep, one);
    const V right_angles = choose(steep, one, hn::IfThenElseZero(diagonal, splat<V>(0.5)));
    return hn::CopySign(plus_right_angles(small_atan(rise / run), right_angles), x);
  }
};

struct Atan2 : RealTranscendental {
  template <class S, class V>
  static HWY_INLINE V apply(S /*s*/, V y, V x) {
    return real_atan2(y, x);
  }
};

struct Angle : Transcendental {
  template <class T>
  using Answer = ComponentOf<T>;
  template <class T>
  static constexpr Looping kLooping = Looping::computed;

  template <class T, class D, class V>
  static HWY_INLINE auto apply(Simd<T, D> /*s*/, V z) {
    if constexpr (kIsComplex<T>) {
      return real_atan2(z.im, z.re);
    } else {
      return choose(hn::IsNaN(z), z,
                    hn::IfThenElseZero(has_sign_bit(z), splat<V>(std::numbers::pi)));
    }
  }
};

}  // namespace

TENSOR_DEFINE_FAMILY(trigonometric_kernels, TENSOR_TRIGONOMETRIC_OPS)

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TENSOR_EXPORT_FAMILY(trigonometric_kernels)
#endif
