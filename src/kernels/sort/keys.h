#pragma once

// Keys are signed integers that compare as elements sort. Both zeros have the key 0, and NaN has
// the largest key in either direction.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

enum class SortDirection : bool { ascending, descending };

// What tells apart the dtypes and directions that share a kernel.
struct KeyRule {
  uint64_t flip;      // bits to invert in each element
  uint64_t infinity;  // its bits, for a float
};

// A complex128 has two keys, of which the second breaks ties: all first keys, then all second ones.
constexpr int64_t keys_per_element(DType dtype) { return dtype == DType::complex128 ? 2 : 1; }

// A complex number with a NaN in it has one of the three largest values in its first component's
// place: the whole first key of a complex128, and the upper half of a complex64's.
inline constexpr int kKindsOfComplexNan = 3;

// Key is int64_t or, for elements of up to four bytes, int32_t.
template <class Key>
struct KeyCoder {
  // Returns whether a real float was NaN or -0, which decoding does not bring back.
  bool encode(const std::byte* elements, int64_t count, Key* keys) const {
    return encoder(elements, count, keys, rule);
  }

  // For real dtypes, and the narrowest Key that suits them. It may work in place.
  void decode(const Key* keys, int64_t count, std::byte* elements) const {
    decoder(keys, count, elements, rule);
  }

  // Puts the zeros and NaNs of a lane back in its decoded copy, in their first order. The elements
  // of both lie `stride` apart.
  void restore(const std::byte* lane, int64_t count, int64_t stride, std::byte* sorted) const {
    restorer(lane, count, stride, sorted, rule);
  }

  KeyRule rule;
  bool (*encoder)(const std::byte*, int64_t, Key*, KeyRule);
  void (*decoder)(const Key*, int64_t, std::byte*, KeyRule);
  void (*restorer)(const std::byte*, int64_t, int64_t, std::byte*, KeyRule);
};

template <class Key>
KeyCoder<Key> key_coder(Isa isa, DType dtype, SortDirection direction);

}  // namespace tensor::kernels
