// The rows of strips in registers, and complex arithmetic on them.
#if defined(TENSOR_KERNELS_FFT_PACKETS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_FFT_PACKETS_INL_H
#undef TENSOR_KERNELS_FFT_PACKETS_INL_H
#else
#define TENSOR_KERNELS_FFT_PACKETS_INL_H
#endif

#include <complex>
#include <cstddef>
#include <cstdint>

#include "kernels/fft/strips.h"
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::fourier {

using fft::Direction;
using fft::Form;
using fft::Strips;

// A row fills at most one cache line. Wider ones would halve the lengths that fit in a cache.
template <class T>
using Tag = hn::CappedTag<T, 32 / sizeof(T)>;
template <class T>
using Packet = Complex<hn::Vec<Tag<T>>>;
template <class T>
inline constexpr int64_t kLanes = hn::MaxLanes(Tag<T>());
template <class T>
inline constexpr int64_t kVectorBytes = kLanes<T> * sizeof(T);

template <class V>
HWY_INLINE Complex<V> operator+(Complex<V> a, Complex<V> b) {
  return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
}

template <class V>
HWY_INLINE Complex<V> operator-(Complex<V> a, Complex<V> b) {
  return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
}

template <class V>
HWY_INLINE Complex<V> operator*(Complex<V> a, Complex<V> b) {
  return {hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)),
          hn::MulAdd(a.re, b.im, hn::Mul(a.im, b.re))};
}

template <class V>
HWY_INLINE Complex<V> scaled(Complex<V> a, V factor) {
  return {hn::Mul(a.re, factor), hn::Mul(a.im, factor)};
}

// sum + a * factor
template <class V>
HWY_INLINE Complex<V> add_scaled(Complex<V> sum, Complex<V> a, V factor) {
  return {hn::MulAdd(a.re, factor, sum.re), hn::MulAdd(a.im, factor, sum.im)};
}

// a + i b, and a - i b.
template <class V>
HWY_INLINE Complex<V> plus_i(Complex<V> a, Complex<V> b) {
  return {hn::Sub(a.re, b.im), hn::Add(a.im, b.re)};
}

template <class V>
HWY_INLINE Complex<V> minus_i(Complex<V> a, Complex<V> b) {
  return {hn::Add(a.re, b.im), hn::Sub(a.im, b.re)};
}

template <class V>
HWY_INLINE Complex<V> conjugate(Complex<V> a) {
  return {a.re, hn::Neg(a.im)};
}

template <class V>
HWY_INLINE Complex<V> reversed(Complex<V> a) {
  constexpr hn::DFromV<V> kTag;
  if constexpr (hn::MaxLanes(kTag) > 1) a = {hn::Reverse(kTag, a.re), hn::Reverse(kTag, a.im)};
  return a;
}

// Turns a table's entries into those of a direction.
template <class D>
class Orientation {
 public:
  HWY_INLINE explicit Orientation(Direction direction)
      : sign_(direction == Direction::inverse ? hn::SignBit(D()) : hn::Zero(D())) {}

  HWY_INLINE Complex<hn::Vec<D>> operator()(Complex<hn::Vec<D>> entry) const {
    return {entry.re, hn::Xor(entry.im, sign_)};
  }

 private:
  hn::Vec<D> sign_;
};

// An entry of a table of complex numbers, in every lane.
template <class D>
HWY_INLINE Complex<hn::Vec<D>> entry(D d, const std::byte* table, int64_t index) {
  const auto* parts = reinterpret_cast<const hn::TFromD<D>*>(table) + 2 * index;
  return {hn::Set(d, parts[0]), hn::Set(d, parts[1])};
}

// Loading halves to where they belong saves the slow shuffles that cross them.
template <class D, class T>
HWY_INLINE Complex<hn::Vec<D>> load_interleaved(D d, const T* parts) {
#if HWY_TARGET != HWY_SCALAR
  constexpr size_t kHalf = 16 / sizeof(T);
  if constexpr (hn::MaxLanes(D()) == 2 * kHalf) {
    const hn::Half<D> half;
    auto low = hn::Combine(d, hn::LoadU(half, parts + 2 * kHalf), hn::LoadU(half, parts));
    auto high = hn::Combine(d, hn::LoadU(half, parts + 3 * kHalf), hn::LoadU(half, parts + kHalf));
    for (size_t round = 1; round < kHalf; round *= 2) {
      const auto zipped = hn::InterleaveLower(d, low, high);
      high = hn::InterleaveUpper(d, low, high);
      low = zipped;
    }
    return {low, high};
  }
#endif
  Complex<hn::Vec<D>> values;
  hn::LoadInterleaved2(d, parts, values.re, values.im);
  return values;
}

template <class D>
HWY_INLINE Complex<hn::Vec<D>> load_row(D d, Form form, const std::byte* row, int64_t imaginary) {
  using T = hn::TFromD<D>;
  if (form == Form::interleaved) return load_interleaved(d, reinterpret_cast<const T*>(row));
  const auto re = hn::LoadU(d, reinterpret_cast<const T*>(row));
  if (form == Form::real) return {re, hn::Zero(d)};
  return {re, hn::LoadU(d, reinterpret_cast<const T*>(row + imaginary))};
}

// The form is not `real`.
template <class D>
HWY_INLINE void store_row(Complex<hn::Vec<D>> values, D d, Form form, std::byte* row,
                          int64_t imaginary) {
  using T = hn::TFromD<D>;
  if (form == Form::interleaved) {
    Simd<std::complex<T>, D>::store(values, reinterpret_cast<std::complex<T>*>(row));
  } else {
    hn::StoreU(values.re, d, reinterpret_cast<T*>(row));
    hn::StoreU(values.im, d, reinterpret_cast<T*>(row + imaginary));
  }
}

// A real signal of even length is transformed as half as many complex numbers. This step turns
// frequencies k and half - k of the one spectrum into those of the other, in either direction.
template <class P, class V>
HWY_INLINE void untangle_pair(P& low, P& high, Complex<V> twiddle, V factor) {
  const P sum = scaled(low + conjugate(high), factor);
  const P turned = (low - conjugate(high)) * twiddle;
  low = add_scaled(sum, turned, factor);
  high = add_scaled(conjugate(sum), conjugate(turned), hn::Neg(factor));
}

template <class T>
constexpr T untangling_factor(Direction direction) {
  return direction == Direction::forward ? T{0.5} : T{1};
}

}  // namespace tensor::kernels::HWY_NAMESPACE::fourier
HWY_AFTER_NAMESPACE();

#endif
