#pragma once

#include <cstdint>

#include "core/dtype.h"

namespace tensor::io {

// A number d.ddd x 10^exponent, which is not negative.
struct Decimal {
  uint64_t digits;  // all of them, as one integer that ends in no needless zero
  int count;
  int exponent;

  bool operator==(const Decimal&) const = default;
};

// These take the magnitude of a finite value of a real floating dtype, widened to double.

// The fewest digits that read back as the same value of that dtype; of several, the nearest.
Decimal shortest_decimal(double magnitude, DType dtype);

// The nearest number of `count` digits, 1 to 17.
Decimal rounded_decimal(double magnitude, int count);

// The nearest number of `count` digits that reads back as the same value, if there is one, and
// otherwise the nearest of all.
Decimal faithful_decimal(double magnitude, DType dtype, int count);

// The nearest value that a real floating dtype holds.
double narrow(double value, DType dtype);

}  // namespace tensor::io
