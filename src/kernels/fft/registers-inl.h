// A row of a strip in the form that is fastest on this instruction set. With AVX-512 that is one
// interleaved register, and elsewhere a Packet. The two round alike.
#if defined(TENSOR_KERNELS_FFT_REGISTERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_FFT_REGISTERS_INL_H
#undef TENSOR_KERNELS_FFT_REGISTERS_INL_H
#else
#define TENSOR_KERNELS_FFT_REGISTERS_INL_H
#endif

#include <cstddef>
#include <cstdint>
#include <utility>

#include "kernels/fft/packets-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::fourier {

template <class T>
inline constexpr int64_t kRowBytes = 2 * kVectorBytes<T>;

#if HWY_TARGET == HWY_AVX3

inline constexpr Form kPackedForm = Form::interleaved;

// A butterfly fills half the registers.
inline constexpr int kLargestEvenRadix = 16;

template <class V>
struct Interleaved {
  V parts;
};

template <class T>
using RowTag = hn::ScalableTag<T>;
template <class T>
using Row = Interleaved<hn::Vec<RowTag<T>>>;

// Lane i of the result is lane Pick::at(i, lanes) of `a` followed by `b`.
template <class Pick, class V, size_t... kLane>
HWY_INLINE V picked(V a, V b, std::index_sequence<kLane...> /*lanes*/) {
  return V{__builtin_shufflevector(a.raw, b.raw, Pick::at(kLane, sizeof...(kLane))...)};
}

template <class Pick, class V>
HWY_INLINE V picked(V a, V b) {
  return picked<Pick>(a, b, std::make_index_sequence<hn::MaxLanes(hn::DFromV<V>())>());
}

struct Zipped {
  static constexpr int at(int i, int lanes) { return i / 2 + i % 2 * lanes; }
};
struct Unzipped {
  static constexpr int at(int i, int lanes) { return 2 * i % lanes + 2 * i / lanes; }
};
struct Backwards {
  static constexpr int at(int i, int lanes) { return (lanes - 1 - i) ^ 1; }
};

// `real` for the real parts, and `imaginary` for the others.
template <class V>
HWY_INLINE V by_part(hn::TFromV<V> real, hn::TFromV<V> imaginary) {
  V values;
  for (size_t i = 0; i < hn::MaxLanes(hn::DFromV<V>()); ++i)
    values.raw[i] = i % 2 == 0 ? real : imaginary;
  return values;
}

template <class V>
HWY_INLINE V swapped(Interleaved<V> a) {
  return hn::Reverse2(hn::DFromV<V>(), a.parts);
}

template <class V>
HWY_INLINE Interleaved<V> operator+(Interleaved<V> a, Interleaved<V> b) {
  return {hn::Add(a.parts, b.parts)};
}

template <class V>
HWY_INLINE Interleaved<V> operator-(Interleaved<V> a, Interleaved<V> b) {
  return {hn::Sub(a.parts, b.parts)};
}

template <class V>
HWY_INLINE Interleaved<V> operator*(Interleaved<V> a, Complex<V> b) {
  return {hn::MulAdd(swapped(a), hn::Xor(b.im, by_part<V>(-0.0, 0)), hn::Mul(a.parts, b.re))};
}

template <class V>
HWY_INLINE Interleaved<V> scaled(Interleaved<V> a, V factor) {
  return {hn::Mul(a.parts, factor)};
}

template <class V>
HWY_INLINE Interleaved<V> add_scaled(Interleaved<V> sum, Interleaved<V> a, V factor) {
  return {hn::MulAdd(a.parts, factor, sum.parts)};
}

template <class V>
HWY_INLINE Interleaved<V> plus_i(Interleaved<V> a, Interleaved<V> b) {
  return {hn::MulAdd(swapped(b), by_part<V>(-1, 1), a.parts)};
}

template <class V>
HWY_INLINE Interleaved<V> minus_i(Interleaved<V> a, Interleaved<V> b) {
  return {hn::NegMulAdd(swapped(b), by_part<V>(-1, 1), a.parts)};
}

template <class V>
HWY_INLINE Interleaved<V> conjugate(Interleaved<V> a) {
  return {hn::Xor(a.parts, by_part<V>(0, -0.0))};
}

template <class V>
HWY_INLINE Interleaved<V> reversed(Interleaved<V> a) {
  return {picked<Backwards>(a.parts, a.parts)};
}

// A row as the right-hand side of a product.
template <class V>
HWY_INLINE Complex<V> as_factor(Interleaved<V> a) {
  return {hn::DupEven(a.parts), hn::DupOdd(a.parts)};
}

template <class T>
HWY_INLINE Row<T> read_row(Form form, const std::byte* row, int64_t imaginary) {
  const RowTag<T> d;
  if (form == Form::interleaved) return {hn::LoadU(d, reinterpret_cast<const T*>(row))};
  const Packet<T> split = load_row(Tag<T>(), form, row, imaginary);
  return {picked<Zipped>(hn::ZeroExtendVector(d, split.re), hn::ZeroExtendVector(d, split.im))};
}

template <class T>
HWY_INLINE void write_row(Row<T> values, Form form, std::byte* row, int64_t imaginary) {
  if (form == Form::interleaved)
    return hn::StoreU(values.parts, RowTag<T>(), reinterpret_cast<T*>(row));
  const Tag<T> half;
  const auto split = picked<Unzipped>(values.parts, values.parts);
  store_row({hn::LowerHalf(half, split), hn::UpperHalf(half, split)}, half, form, row, imaginary);
}

// One complex number in every lane.
template <class T>
HWY_INLINE Row<T> repeated(const std::byte* number) {
  const Complex<hn::Vec<RowTag<T>>> parts = entry(RowTag<T>(), number, 0);
  return {hn::OddEven(parts.im, parts.re)};
}

#else

inline constexpr Form kPackedForm = Form::split;
inline constexpr int kLargestEvenRadix = 8;

template <class T>
using RowTag = Tag<T>;
template <class T>
using Row = Packet<T>;

template <class V>
HWY_INLINE Complex<V> as_factor(Complex<V> a) {
  return a;
}

template <class T>
HWY_INLINE Row<T> read_row(Form form, const std::byte* row, int64_t imaginary) {
  return load_row(Tag<T>(), form, row, imaginary);
}

template <class T>
HWY_INLINE void write_row(Row<T> values, Form form, std::byte* row, int64_t imaginary) {
  store_row(values, Tag<T>(), form, row, imaginary);
}

template <class T>
HWY_INLINE Row<T> repeated(const std::byte* number) {
  return entry(Tag<T>(), number, 0);
}

#endif

template <class T>
HWY_INLINE Row<T> read_packed(const std::byte* row) {
  return read_row<T>(kPackedForm, row, kVectorBytes<T>);
}

template <class T>
HWY_INLINE void write_packed(Row<T> values, std::byte* row) {
  write_row<T>(values, kPackedForm, row, kVectorBytes<T>);
}

#if HWY_TARGET == HWY_AVX3
// Of the 128-bit blocks of two vectors, the even or the odd ones.
template <int kOdd>
struct Blocks128 {
  static constexpr int at(int i, int /*lanes*/) { return i / 2 * 4 + 2 * kOdd + i % 2; }
};
#endif

// Transposes a square of kCount vectors, whose elements are 1 / kCount of a vector each. Shuffles
// within 128-bit blocks are the cheap ones, so they do all that they can.
template <int kCount, class V>
HWY_INLINE void transpose_vectors([[maybe_unused]] V (&lines)[kCount]) {
#if HWY_TARGET != HWY_SCALAR
  const hn::DFromV<V> d;
  constexpr int kBlocks = sizeof(V) / 16;
  constexpr int kSide = kCount / kBlocks;
  V next[kCount];
#pragma GCC unroll 2
  for (int round = 1; round < kSide; round *= 2) {
#pragma GCC unroll 4
    for (int pair = 0; pair < kCount / 2; ++pair) {
      const int i = 2 * pair / kSide * kSide + 2 * pair % kSide / 2;
      next[2 * pair] = hn::InterleaveLower(d, lines[i], lines[i + kSide / 2]);
      next[2 * pair + 1] = hn::InterleaveUpper(d, lines[i], lines[i + kSide / 2]);
    }
#pragma GCC unroll 8
    for (int i = 0; i < kCount; ++i) lines[i] = next[i];
  }
#pragma GCC unroll 2
  for (int round = 1; round < kBlocks; round *= 2) {
#pragma GCC unroll 4
    for (int pair = 0; pair < kCount / 2; ++pair) {
      const int i = pair / kSide * 2 * kSide + pair % kSide;
#if HWY_TARGET == HWY_AVX3
      next[pair] = picked<Blocks128<0>>(lines[i], lines[i + kSide]);
      next[pair + kCount / 2] = picked<Blocks128<1>>(lines[i], lines[i + kSide]);
#else
      next[pair] = hn::ConcatLowerLower(d, lines[i + kSide], lines[i]);
      next[pair + kCount / 2] = hn::ConcatUpperUpper(d, lines[i + kSide], lines[i]);
#endif
    }
#pragma GCC unroll 8
    for (int i = 0; i < kCount; ++i) lines[i] = next[i];
  }
#endif
}

// Transposes as many rows as they have lanes.
template <class T>
HWY_INLINE void transpose_rows(Row<T>* rows) {
  constexpr int kCount = kLanes<T>;
#if HWY_TARGET == HWY_AVX3
  const RowTag<double> d;
  hn::Vec<RowTag<double>> lines[kCount];
#pragma GCC unroll 8
  for (int i = 0; i < kCount; ++i) lines[i] = hn::BitCast(d, rows[i].parts);
  transpose_vectors(lines);
#pragma GCC unroll 8
  for (int i = 0; i < kCount; ++i) rows[i] = {hn::BitCast(RowTag<T>(), lines[i])};
#else
  hn::Vec<Tag<T>> re[kCount];
  hn::Vec<Tag<T>> im[kCount];
#pragma GCC unroll 8
  for (int i = 0; i < kCount; ++i) {
    re[i] = rows[i].re;
    im[i] = rows[i].im;
  }
  transpose_vectors(re);
  transpose_vectors(im);
#pragma GCC unroll 8
  for (int i = 0; i < kCount; ++i) rows[i] = {re[i], im[i]};
#endif
}

}  // namespace tensor::kernels::HWY_NAMESPACE::fourier
HWY_AFTER_NAMESPACE();

#endif
