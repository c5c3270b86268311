#include "kernels/sort/keys.h"

#include <bit>
#include <limits>
#include <type_traits>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sort/keys.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// Bits is the signed integer of an element's size. Its largest value masks a float's magnitude.
template <class Bits>
constexpr Bits kLargest = std::numeric_limits<Bits>::max();

template <class Bits>
HWY_INLINE Bits float_key(Bits bits, Bits flip, Bits infinity) {
  const Bits magnitude = bits & kLargest<Bits>;
  const Bits key = (bits ^ flip) < 0 ? -magnitude : magnitude;
  return magnitude > infinity ? kLargest<Bits> : key;
}

template <class Key>
bool encode_bools(const std::byte* elements, int64_t count, Key* keys, KeyRule rule) {
  const auto flip = static_cast<Key>(rule.flip);
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) keys[i] = Key{elements[i] != std::byte{0}} ^ flip;
  return false;
}

template <class Bits, class Key>
bool encode_integers(const std::byte* elements, int64_t count, Key* keys, KeyRule rule) {
  const auto* bits = reinterpret_cast<const Bits*>(elements);
  const auto flip = static_cast<Bits>(rule.flip);
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) keys[i] = bits[i] ^ flip;
  return false;
}

template <class Bits, class Key>
void decode_integers(const Key* keys, int64_t count, std::byte* elements, KeyRule rule) {
  auto* bits = reinterpret_cast<Bits*>(elements);
  const auto flip = static_cast<Bits>(rule.flip);
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) bits[i] = static_cast<Bits>(keys[i]) ^ flip;
}

template <class Bits, class Key>
bool encode_floats(const std::byte* elements, int64_t count, Key* HWY_RESTRICT keys, KeyRule rule) {
  const auto* bits = reinterpret_cast<const Bits*>(elements);
  const auto flip = static_cast<Bits>(rule.flip);
  const auto infinity = static_cast<Bits>(rule.infinity);
  Bits lost = 0;
  for (int64_t i = 0; i < count; ++i) {
    keys[i] = float_key(bits[i], flip, infinity);
    // The first term is negative for NaN and the second for -0. Selects would not vectorise.
    const Bits magnitude = bits[i] & kLargest<Bits>;
    lost |= static_cast<Bits>((infinity - magnitude) | (bits[i] & (magnitude - 1)));
  }
  return lost < 0;
}

template <class Bits, class Key>
void decode_floats(const Key* keys, int64_t count, std::byte* elements, KeyRule rule) {
  auto* bits = reinterpret_cast<Bits*>(elements);
  const Bits negate = rule.flip != 0 ? -1 : 0;
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) {
    const Bits key = (static_cast<Bits>(keys[i]) ^ negate) - negate;
    bits[i] = key < 0 ? -key | ~kLargest<Bits> : key;
  }
}

template <class Bits>
void restore_floats(const std::byte* lane, int64_t count, int64_t stride, std::byte* sorted,
                    KeyRule rule) {
  const auto* from = reinterpret_cast<const Bits*>(lane);
  auto* to = reinterpret_cast<Bits*>(sorted);
  const auto infinity = static_cast<Bits>(rule.infinity);

  // Both runs are filled from their ends. That of the zeros is found by bisection.
  int64_t nans_end = count;
  int64_t zeros_end = 0;
  for (int64_t beyond = count; zeros_end < beyond;) {
    const int64_t middle = zeros_end + (beyond - zeros_end) / 2;
    if (float_key(to[middle * stride], static_cast<Bits>(rule.flip), infinity) > 0) {
      beyond = middle;
    } else {
      zeros_end = middle + 1;
    }
  }
  for (int64_t i = count; i-- > 0;) {
    const Bits magnitude = from[i * stride] & kLargest<Bits>;
    if (magnitude == 0) to[--zeros_end * stride] = from[i * stride];
    if (magnitude > infinity) to[--nans_end * stride] = from[i * stride];
  }
}

// NumPy's order: numbers, then those whose imaginary part is NaN, whose real part is, and both.
template <class Bits>
bool encode_complex(const std::byte* elements, int64_t count, int64_t* HWY_RESTRICT keys,
                    KeyRule rule) {
  const auto* parts = reinterpret_cast<const Bits*>(elements);
  const auto flip = static_cast<Bits>(rule.flip);
  const auto infinity = static_cast<Bits>(rule.infinity);
  constexpr Bits kNan = kLargest<Bits>;
  for (int64_t i = 0; i < count; ++i) {
    const Bits re = float_key(parts[2 * i], flip, infinity);
    const Bits im = float_key(parts[2 * i + 1], flip, infinity);
    const Bits first = im == kNan ? (re == kNan ? kNan : kNan - 2) : (re == kNan ? kNan - 1 : re);
    const Bits second = im == kNan ? re : im;
    if constexpr (sizeof(Bits) == sizeof(int64_t)) {
      keys[i] = first;
      keys[count + i] = second;
    } else {
      keys[i] = int64_t{first} << 32 | static_cast<uint32_t>(second ^ ~kNan);
    }
  }
  return false;
}

template <class Bits, class Key>
void choose_real(DType dtype, KeyCoder<Key>& coder) {
  constexpr bool kIsNarrowest = sizeof(Key) == sizeof(int32_t) || sizeof(Bits) == sizeof(Key);
  coder.encoder = dtype == DType::boolean ? encode_bools<Key> : encode_integers<Bits, Key>;
  if constexpr (kIsNarrowest) coder.decoder = decode_integers<Bits, Key>;
  if constexpr (sizeof(Bits) > 1) {
    if (!is_inexact(dtype)) return;
    coder.encoder = encode_floats<Bits, Key>;
    if constexpr (kIsNarrowest) {
      coder.decoder = decode_floats<Bits, Key>;
      coder.restorer = restore_floats<Bits>;
    }
  }
}

}  // namespace

template <class Key>
void choose_kernels(DType dtype, KeyCoder<Key>& coder) {
  if (size_of(dtype) == 1) return choose_real<int8_t>(dtype, coder);
  if (size_of(dtype) == 2) return choose_real<int16_t>(dtype, coder);
  if (size_of(dtype) == 4) return choose_real<int32_t>(dtype, coder);
  if constexpr (std::is_same_v<Key, int64_t>) {
    if (!is_complex(dtype)) return choose_real<int64_t>(dtype, coder);
    coder.encoder = dtype == DType::complex64 ? encode_complex<int32_t> : encode_complex<int64_t>;
  }
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {
namespace {

uint64_t infinity_of(DType dtype) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  if (dtype == DType::float16) return Float16::from(kInfinity).bits;
  if (dtype == DType::bfloat16) return BFloat16::from(kInfinity).bits;
  if (dtype == DType::float32) return std::bit_cast<uint32_t>(kInfinity);
  return std::bit_cast<uint64_t>(double{kInfinity});
}

}  // namespace

template <class Key>
KeyCoder<Key> key_coder(Isa isa, DType dtype, SortDirection direction) {
  KeyCoder<Key> coder{};
  if (direction == SortDirection::descending) coder.rule.flip = ~uint64_t{0};
  if (kind_of(dtype) == Kind::unsigned_integer) {
    coder.rule.flip ^= uint64_t{1} << (8 * size_of(dtype) - 1);
  }
  if (is_inexact(dtype)) coder.rule.infinity = infinity_of(component_of(dtype));
  TENSOR_DISPATCH(isa, choose_kernels<Key>)(dtype, coder);
  return coder;
}

template KeyCoder<int32_t> key_coder(Isa, DType, SortDirection);
template KeyCoder<int64_t> key_coder(Isa, DType, SortDirection);

}  // namespace tensor::kernels
#endif
