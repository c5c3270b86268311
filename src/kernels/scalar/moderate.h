#pragma once

// Exponentials, sines and cosines of moderate numbers. Nothing branches, so a loop can vectorise.

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "kernels/elementwise/polynomials.h"
#include "kernels/scalar/real.h"
#include "kernels/scalar/wide.h"

namespace tensor::scalar {

using Fits = kernels::Fits<double>;

// The head is short enough that its product with an exponent is exact.
inline constexpr Wide kLn2{0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};

// Adding this rounds to an integer, which the sum's lowest bits then hold.
inline constexpr double kRounder = 0x1.8p52;

// Below this size, e^x is a normal number.
inline constexpr double kModerateExponent = 708;

// e^x = 2^n (1 + excess)
struct Exponential {
  [[gnu::always_inline]] explicit Exponential(double x) {
    const double shifted = x * std::numbers::log2e + kRounder;
    const double head = x - (shifted - kRounder) * kLn2.head;
    const double tail = (shifted - kRounder) * kLn2.tail;
    const double r = head - tail;
    bits = std::bit_cast<uint64_t>(shifted);
    excess = head + (r * r * polynomial(r, Fits::kExp) - tail);
  }

  int64_t n() const { return static_cast<int32_t>(bits); }
  double power() const { return std::bit_cast<double>((bits + 1023) << 52); }
  double value() const { return (1 + excess) * power(); }

  uint64_t bits;
  double excess;
};

// x, negated if the last bit of `flag` is set.
inline double negated_if(uint64_t flag, double x) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(x) ^ flag << 63);
}

// An angle's size as right angles, of which only the last two bits count, and at most half of one.
struct Reduced {
  // Cody and Waite's method.
  [[gnu::always_inline]] static Reduced roughly(double size) {
    const double shifted = size * (2 * std::numbers::inv_pi) + kRounder;
    const double count = shifted - kRounder;
    const Wide rest = ordered_sum(size - count * 0x1.921fb544p+0, count * -0x1.0b4611a6p-34);
    return {std::bit_cast<uint64_t>(shifted),
            ordered_sum(rest.head, rest.tail - count * 0x1.3198a2e037073p-69)};
  }

  // Whether those three parts of pi / 2 were enough.
  bool is_close(double size) const {
    return size < 0x1p20 && std::abs(rest.head) >= size * 0x1p-50;
  }

  // With the sign of x.
  [[gnu::always_inline]] Rotation rotation(double x) const {
    const double r = rest.head;
    const double square = r * r;
    const Wide rough = ordered_sum(1, -0.5 * square);
    const auto cosine = std::bit_cast<uint64_t>(
        rough.head +
        (rough.tail + (square * square * polynomial<1>(square, Fits::kCos) - r * rest.tail)));
    const auto sine = std::bit_cast<uint64_t>(
        r + (r * square * polynomial(square, Fits::kSin) + rest.tail * rough.head));
    const uint64_t exchange = (cosine ^ sine) & -(right_angles % 2);
    return {negated_if((right_angles + 1) / 2, std::bit_cast<double>(cosine ^ exchange)),
            negated_if(right_angles / 2 + (std::bit_cast<uint64_t>(x) >> 63),
                       std::bit_cast<double>(sine ^ exchange))};
  }

  uint64_t right_angles;
  Wide rest;
};

}  // namespace tensor::scalar
