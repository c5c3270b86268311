// Sums of products, on vectors of integers, floats and complex numbers, and on single elements.
#if defined(TENSOR_KERNELS_LINALG_SUMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_LINALG_SUMS_INL_H
#undef TENSOR_KERNELS_LINALG_SUMS_INL_H
#else
#define TENSOR_KERNELS_LINALG_SUMS_INL_H
#endif

#include "kernels/linalg/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {

// sum + a * b
template <class V>
HWY_INLINE V plus_product(V sum, V a, V b) {
  if constexpr (std::floating_point<hn::TFromV<V>>) {
    return hn::MulAdd(a, b, sum);
  } else {
    return hn::Add(sum, hn::Mul(a, b));
  }
}

template <class V>
HWY_INLINE Complex<V> plus_product(Complex<V> sum, Complex<V> a, Complex<V> b) {
  return {hn::NegMulAdd(a.im, b.im, hn::MulAdd(a.re, b.re, sum.re)),
          hn::MulAdd(a.im, b.re, hn::MulAdd(a.re, b.im, sum.im))};
}

template <class V>
HWY_INLINE V minus(V a, V b) {
  return hn::Sub(a, b);
}

template <class V>
HWY_INLINE Complex<V> minus(Complex<V> a, Complex<V> b) {
  return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
}

template <class V>
HWY_INLINE V conjugate(V a) {
  return a;
}

template <class V>
HWY_INLINE Complex<V> conjugate(Complex<V> a) {
  return {a.re, hn::Neg(a.im)};
}

// One element in the form of a vector, so that a loop's tail rounds as its body does.
template <class T>
struct Single : Simd<T, hn::CappedTag<LaneOf<T>, 1>> {
  using Base = Simd<T, hn::CappedTag<LaneOf<T>, 1>>;
  using Vector = typename Base::Vector;

  static HWY_INLINE Vector load(const T* from) { return Base::broadcast(*from); }

  template <class AnyVector>
  static HWY_INLINE T value(AnyVector element) {
    if constexpr (kIsComplex<T>) {
      return {hn::GetLane(element.re), hn::GetLane(element.im)};
    } else {
      return hn::GetLane(element);
    }
  }

  static HWY_INLINE void store(Vector element, T* to) { *to = value(element); }
};

template <class V>
HWY_INLINE V scaled_by(V a, hn::TFromV<V> factor) {
  return hn::Mul(a, hn::Set(hn::DFromV<V>(), factor));
}

template <class V>
HWY_INLINE Complex<V> scaled_by(Complex<V> a, hn::TFromV<V> factor) {
  return {scaled_by(a.re, factor), scaled_by(a.im, factor)};
}

template <class V>
HWY_INLINE auto sum_of_lanes(V values) {
  return hn::GetLane(hn::SumOfLanes(hn::DFromV<V>(), values));
}

template <class V>
HWY_INLINE auto sum_of_lanes(Complex<V> values) {
  return std::complex(sum_of_lanes(values.re), sum_of_lanes(values.im));
}

// The quickest way to stream elements through sums of products.
template <class T>
struct Stream : Simd<T> {};

#if HWY_TARGET != HWY_SCALAR

// Complex numbers as they lie in memory, which saves sorting their parts at each load and store.
template <class V>
struct Paired {
  V parts;
};

template <class Real, class Parts>
struct Pairs {
  using Element = std::complex<Real>;
  using Vector = Paired<typename Parts::Vector>;
  static constexpr size_t kLanes = Parts::kLanes / 2;

  static HWY_INLINE Vector broadcast(const Element& value) {
    return {hn::OddEven(Parts::broadcast(value.imag()), Parts::broadcast(value.real()))};
  }
  static HWY_INLINE Vector load(const Element* from) {
    return {Parts::load(reinterpret_cast<const Real*>(from))};
  }
  static HWY_INLINE void store(Vector values, Element* to) {
    Parts::store(values.parts, reinterpret_cast<Real*>(to));
  }
};

template <class Real>
struct Stream<std::complex<Real>> : Pairs<Real, Simd<Real>> {};

// Most of the shuffles are of `a`, so that should be the operand that a loop reuses.
template <class V>
HWY_INLINE Paired<V> plus_product(Paired<V> sum, Paired<V> a, Paired<V> b) {
  const V imaginary = hn::OddEven(a.parts, hn::Neg(hn::DupOdd(a.parts)));
  return {hn::MulAdd(imaginary, hn::Reverse2(hn::DFromV<V>(), b.parts),
                     hn::MulAdd(hn::DupEven(a.parts), b.parts, sum.parts))};
}

template <class V>
HWY_INLINE Paired<V> plus(Paired<V> a, Paired<V> b) {
  return {hn::Add(a.parts, b.parts)};
}

template <class V>
HWY_INLINE Paired<V> minus(Paired<V> a, Paired<V> b) {
  return {hn::Sub(a.parts, b.parts)};
}

template <class V>
HWY_INLINE Paired<V> scaled_by(Paired<V> a, hn::TFromV<V> factor) {
  return {scaled_by(a.parts, factor)};
}

template <class V>
HWY_INLINE auto sum_of_lanes(Paired<V> values) {
  const V zero = hn::Zero(hn::DFromV<V>());
  return std::complex(sum_of_lanes(hn::OddEven(zero, values.parts)),
                      sum_of_lanes(hn::OddEven(values.parts, zero)));
}

#endif

template <class T>
HWY_INLINE T* element_of(const Tile& tile, int64_t row, int64_t column) {
  return reinterpret_cast<T*>(tile.at(row, column));
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
