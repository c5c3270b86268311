// The arithmetic of linear algebra on real and complex vectors, and a tile of them in registers.
#if defined(TENSOR_KERNELS_LINALG_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_LINALG_ARITHMETIC_INL_H
#undef TENSOR_KERNELS_LINALG_ARITHMETIC_INL_H
#else
#define TENSOR_KERNELS_LINALG_ARITHMETIC_INL_H
#endif

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "kernels/complex-inl.h"
#include "kernels/copy.h"
#include "kernels/linalg/tile_shape.h"
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {

template <class T>
HWY_INLINE T conjugated(T x) {
  if constexpr (kIsComplex<T>) return {x.real(), -x.imag()};
  return x;
}

template <std::floating_point T>
HWY_INLINE T plus(T a, T b) {
  return a + b;
}

template <std::floating_point T>
HWY_INLINE T times(T a, T b) {
  return a * b;
}

template <std::floating_point T>
HWY_INLINE T minus_product(T sum, T a, T b) {
  if constexpr (HWY_TARGET == HWY_SCALAR) return sum - a * b;
  if constexpr (sizeof(T) == sizeof(float)) return __builtin_fmaf(-a, b, sum);
  return __builtin_fma(-a, b, sum);
}

template <std::floating_point T>
HWY_INLINE T quotient(T a, T b) {
  return a / b;
}

template <class V>
HWY_INLINE V plus(V a, V b) {
  return hn::Add(a, b);
}

template <class V>
HWY_INLINE Complex<V> plus(Complex<V> a, Complex<V> b) {
  return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
}

template <class V>
HWY_INLINE V times(V a, V b) {
  return hn::Mul(a, b);
}

template <class V>
HWY_INLINE Complex<V> times(Complex<V> a, Complex<V> b) {
  return {hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)),
          hn::MulAdd(a.im, b.re, hn::Mul(a.re, b.im))};
}

// sum - a * b
template <class V>
HWY_INLINE V minus_product(V sum, V a, V b) {
  return hn::NegMulAdd(a, b, sum);
}

template <class V>
HWY_INLINE Complex<V> minus_product(Complex<V> sum, Complex<V> a, Complex<V> b) {
  return {hn::MulAdd(a.im, b.im, hn::NegMulAdd(a.re, b.re, sum.re)),
          hn::NegMulAdd(a.im, b.re, hn::NegMulAdd(a.re, b.im, sum.im))};
}

template <class V>
HWY_INLINE V magnitude(V a) {
  return hn::Abs(a);
}

template <class V>
HWY_INLINE V magnitude(Complex<V> a) {
  return larger_part(a);
}

template <class V>
HWY_INLINE auto is_zero(V a) {
  return hn::Eq(a, hn::Zero(hn::DFromV<V>()));
}

template <class V>
HWY_INLINE auto is_zero(Complex<V> a) {
  return hn::And(is_zero(a.re), is_zero(a.im));
}

template <class V>
HWY_INLINE V quotient(V a, V b) {
  return hn::Div(a, b);
}

// Out of line, because most of its callers are tight loops that rarely need it.
template <class V>
HWY_NOINLINE Complex<V> quotient(Complex<V> a, Complex<V> b) {
  return complex_divide(hn::DFromV<V>(), a, b);
}

template <class V>
HWY_INLINE V reciprocal(V a) {
  return hn::Div(hn::Set(hn::DFromV<V>(), 1), a);
}

// Where squares are safe, one division will do.
template <class V>
HWY_INLINE Complex<V> reciprocal(Complex<V> a) {
  const hn::DFromV<V> d;
  constexpr auto kLimit = kSquareLimit<hn::TFromV<V>>;
  const V size = larger_part(a);
  if (!hn::AllTrue(
          d, hn::And(hn::Gt(size, hn::Set(d, 1 / kLimit)), hn::Lt(size, hn::Set(d, kLimit))))) {
    return quotient(Complex<V>{hn::Set(d, 1), hn::Zero(d)}, a);
  }
  return scaled(Complex<V>{a.re, hn::Neg(a.im)},
                reciprocal(hn::MulAdd(a.re, a.re, hn::Mul(a.im, a.im))));
}

// Twelve real sums, or four complex ones, leave room for their operands in sixteen registers.
template <class T>
inline constexpr int kWidestStrip = kIsComplex<T> ? 1 : kMostStripVectors;

template <class T>
constexpr StripShape strip_shape() {
  return {Simd<T>::kLanes, Simd<T>::kLanes * kWidestStrip<T>};
}

// One row of a strip, in registers.
template <class T, int Vectors, class S = Simd<T>>
struct StripRow {
  static constexpr int64_t kColumns = Vectors * S::kLanes;

  static HWY_INLINE StripRow load(const T* from) {
    StripRow row;
    for (int v = 0; v < Vectors; ++v) row.part[v] = S::load(from + v * S::kLanes);
    return row;
  }

  // Negative zeros, which leave even a zero's sign alone when added.
  static HWY_INLINE StripRow nothing() {
    StripRow row;
    for (auto& vector : row.part) vector = S::broadcast(-T());
    return row;
  }

  HWY_INLINE void store(T* to) const {
    for (int v = 0; v < Vectors; ++v) S::store(part[v], to + v * S::kLanes);
  }

  HWY_INLINE void subtract(const T& factor, const StripRow& other) {
    const auto factors = S::broadcast(factor);
    for (int v = 0; v < Vectors; ++v) part[v] = minus_product(part[v], factors, other.part[v]);
  }

  HWY_INLINE void subtract(const StripRow& a, const StripRow& b) {
    for (int v = 0; v < Vectors; ++v) part[v] = minus_product(part[v], a.part[v], b.part[v]);
  }

  HWY_INLINE void add(const StripRow& other) {
    for (int v = 0; v < Vectors; ++v) part[v] = plus(part[v], other.part[v]);
  }

  static HWY_INLINE void prefetch(const T* row) {
    const auto* bytes = reinterpret_cast<const char*>(row);
    for (size_t at = 0; at < kColumns * sizeof(T); at += kCacheLine) __builtin_prefetch(bytes + at);
  }

  typename S::Vector part[Vectors];
};

template <class T>
HWY_INLINE T* row_of(const Tile& tile, int64_t row) {
  return reinterpret_cast<T*>(tile.at(row, 0));
}

// Picks among the four dtypes that linear algebra computes in.
template <template <class> class Find>
const auto& kernels_of(DType dtype) {
  if (dtype == DType::float32) return Find<float>::kKernels;
  if (dtype == DType::float64) return Find<double>::kKernels;
  if (dtype == DType::complex64) return Find<std::complex<float>>::kKernels;
  return Find<std::complex<double>>::kKernels;
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
