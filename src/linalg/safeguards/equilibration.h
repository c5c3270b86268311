#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

#include "linalg/banded/bands.h"
#include "linalg/safeguards/magnitudes.h"

namespace tensor::linalg {

inline constexpr int64_t kNoExponent = std::numeric_limits<int32_t>::min();

template <class Wide>
int64_t exponent_of(const Wide& value) {
  const double size = larger_part(value);
  return size > 0 && std::isfinite(size) ? std::ilogb(size) : kNoExponent;
}

// Finds powers of two for the rows and columns of one finite float64 or complex128 matrix. Divided
// by them, no element reaches 2, and rows and columns are of like scale.
void find_scaling(const Context& context, const Bands& matrix, std::span<int64_t> rows,
                  std::span<int64_t> columns);

}  // namespace tensor::linalg
