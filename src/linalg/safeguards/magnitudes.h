#pragma once

// How large elements are, and the sizes between which a solve cannot leave the floats' range.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/convert.h"
#include "core/layout.h"
#include "kernels/linalg/magnitudes.h"
#include "linalg/numbers.h"
#include "linalg/parts.h"
#include "runtime/context.h"

namespace tensor::linalg {

using kernels::Magnitudes;

// Within a factor of the root of 2 of the modulus, and it cannot overflow.
template <class T>
double larger_part(const T& value) {
  const auto wide = convert<WideOf<T>>(value);
  if constexpr (kIsComplex<T>) {
    const double imaginary = std::abs(wide.imag());
    return std::isnan(imaginary) ? imaginary : std::max(std::abs(wide.real()), imaginary);
  } else {
    return std::abs(wide);
  }
}

template <class T>
[[gnu::always_inline]] inline Magnitudes magnitudes_one_by_one(const std::byte* start, int64_t step,
                                                               int64_t count) {
  Magnitudes found;
  for (int64_t i = 0; i < count; ++i)
    found.include(larger_part(*reinterpret_cast<const T*>(start + i * step)));
  return found;
}

// Of `count` elements that lie `step` bytes apart.
Magnitudes magnitudes_of(const Context& context, DType dtype, const std::byte* start, int64_t step,
                         int64_t count);

template <class T>
[[gnu::always_inline]] inline Magnitudes magnitudes_of(const Context& context,
                                                       const std::byte* start, int64_t step,
                                                       int64_t count) {
  return count < kernels::kFewestMagnitudes
             ? magnitudes_one_by_one<T>(start, step, count)
             : magnitudes_of(context, dtype_of<T>(), start, step, count);
}

Magnitudes magnitudes_of(const Context& context, const View& x);

}  // namespace tensor::linalg
