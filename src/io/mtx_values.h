#pragma once

// The four types that a Matrix Market file's values have in memory.

#include <cmath>
#include <complex>
#include <cstdint>
#include <type_traits>

#include "core/dtype.h"
#include "io/mtx_header.h"

namespace tensor::io {

// Calls visitor(T{}) with the C++ type of MtxHeader::dtype.
template <class Visitor>
auto visit_values(const MtxHeader& header, const Visitor& visitor) {
  if (header.field == MtxField::complex) return visitor(std::complex<double>{});
  if (header.field == MtxField::integer) return visitor(int64_t{});
  if (header.field == MtxField::unsigned_integer) return visitor(uint64_t{});
  return visitor(double{});
}

// What a symmetry puts across the diagonal from a value. Integers wrap.
template <class T>
T mirrored(T value, Symmetry symmetry) {
  if constexpr (std::is_integral_v<T>) {
    return symmetry == Symmetry::skew ? static_cast<T>(-static_cast<uint64_t>(value)) : value;
  } else {
    if constexpr (kIsComplex<T>) {
      if (symmetry == Symmetry::hermitian) return std::conj(value);
    }
    return symmetry == Symmetry::skew ? -value : value;
  }
}

}  // namespace tensor::io
