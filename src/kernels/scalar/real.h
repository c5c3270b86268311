#pragma once

// Functions of one double at a time, with C's special values and errors of one or two ulps. They
// use no fused multiply-add and no C library, so their bits are the same everywhere.

#include <cstdint>

namespace tensor::scalar {

double exp(double x);
double expm1(double x);
// e^x * factor * 2^exponent, for a factor of at most 2. Only the answer can leave the range.
double scaled_exp(double x, double factor, int exponent);

double log(double x);
double log1p(double x);

struct Rotation {
  double cos;
  double sin;
};

Rotation sincos(double x);
inline double sin(double x) { return sincos(x).sin; }
inline double cos(double x) { return sincos(x).cos; }
double tan(double x);
double atan2(double y, double x);

// Of `part / whole` eighths of a turn, which is at most one. Both are within 0.55 ulp.
Rotation eighths_of_turn(int64_t part, int64_t whole);

}  // namespace tensor::scalar
