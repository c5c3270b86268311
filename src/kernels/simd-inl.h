// Vectors of any element type, with complex numbers held as a vector of each part.
#if defined(TENSOR_KERNELS_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_SIMD_INL_H
#undef TENSOR_KERNELS_SIMD_INL_H
#else
#define TENSOR_KERNELS_SIMD_INL_H
#endif

#include <array>
#include <complex>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "core/dtype.h"
#include "kernels/targets.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Older x86 cores follow loads further ahead than stores, and gain by asking for a result's lines.
// Zen 4 loses up to a seventh by it. Arm cores stream stores without reading, which it would undo.
inline constexpr bool kPrefetchesResult = HWY_ARCH_X86 != 0 && HWY_TARGET != HWY_AVX3;

// AVX-512 can load and store the first lanes of a vector alone. AVX2's masked loads may fault.
inline constexpr bool kHasMasks = HWY_TARGET == HWY_AVX3;

template <class V>
struct Complex {
  V re;
  V im;
};

// The type of one lane.
template <class T>
using LaneOf = std::conditional_t<std::is_same_v<T, Bool>, uint8_t, ComponentOf<T>>;

// Loads and stores `kLanes` elements of type T at a time, at any alignment.
template <class T, class Tag = hn::ScalableTag<LaneOf<T>>>
struct Simd {
  using Element = T;
  using Lane = LaneOf<T>;
  using D = Tag;
  using Vector = std::conditional_t<kIsComplex<T>, Complex<hn::Vec<D>>, hn::Vec<D>>;

  static constexpr D d{};
  static constexpr size_t kLanes = hn::MaxLanes(D());

  static HWY_INLINE Vector broadcast(const T& value) {
    if constexpr (kIsComplex<T>) {
      return {hn::Set(d, value.real()), hn::Set(d, value.imag())};
    } else {
      return hn::Set(d, *reinterpret_cast<const Lane*>(&value));
    }
  }

  static HWY_INLINE Vector load(const T* from) {
    if constexpr (kIsComplex<T>) {
      Vector parts;
      hn::LoadInterleaved2(d, reinterpret_cast<const Lane*>(from), parts.re, parts.im);
      return parts;
    } else {
      return hn::LoadU(d, reinterpret_cast<const Lane*>(from));
    }
  }

  static HWY_INLINE void store(Vector values, T* to) {
    if constexpr (kIsComplex<T> && kLanes == 1 && HWY_ARCH_ARM != 0) {
      // GCC 12 can loop for ever on NEON's interleaved store of one lane.
      hn::StoreU(values.re, d, reinterpret_cast<Lane*>(to));
      hn::StoreU(values.im, d, reinterpret_cast<Lane*>(to) + 1);
    } else if constexpr (kIsComplex<T>) {
      hn::StoreInterleaved2(values.re, values.im, d, reinterpret_cast<Lane*>(to));
    } else {
      hn::StoreU(values, d, reinterpret_cast<Lane*>(to));
    }
  }

  // Whether the next two are as quick as whole vectors. If not, they go through a buffer.
  static constexpr bool kMasks = kHasMasks && !kIsComplex<T>;

  // For at most kLanes elements. The other lanes are 0.
  static HWY_INLINE Vector load_first(const T* from, size_t count) {
    if constexpr (kMasks) {
      return hn::MaskedLoad(hn::FirstN(d, count), d, reinterpret_cast<const Lane*>(from));
    } else {
      std::array<T, kLanes> padded{};
      std::memcpy(padded.data(), from, count * sizeof(T));
      return load(padded.data());
    }
  }

  static HWY_INLINE void store_first(Vector values, T* to, size_t count) {
    if constexpr (kMasks) {
      hn::BlendedStore(values, hn::FirstN(d, count), d, reinterpret_cast<Lane*>(to));
    } else {
      std::array<T, kLanes> padded;
      store(values, padded.data());
      std::memcpy(to, padded.data(), count * sizeof(T));
    }
  }
};

template <class M, class V>
HWY_INLINE V choose(M mask, V yes, V no) {
  return hn::IfThenElse(mask, yes, no);
}

template <class M, class V>
HWY_INLINE Complex<V> choose(M mask, Complex<V> yes, Complex<V> no) {
  return {hn::IfThenElse(mask, yes.re, no.re), hn::IfThenElse(mask, yes.im, no.im)};
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
