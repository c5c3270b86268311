#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "kernels/scalar/moderate.h"
#include "kernels/scalar/real.h"
#include "kernels/scalar/wide.h"

namespace tensor::scalar {
namespace {

// 2 / pi, with one word before the point.
constexpr std::array<uint64_t, 20> kTwoOverPi{
    0x0000000000000000, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041,
    0xFE5163ABDEBBC561, 0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E,
    0xE88235F52EBB4484, 0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B,
    0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D,
    0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB};

// Payne and Hanek's method, for any finite size from 1 up. It multiplies by three words of 2 / pi:
// the bits before them give whole turns, and those after them too little to matter.
[[gnu::noinline]] Reduced reduce_exactly(double size) {
  constexpr uint64_t kLeadingOne = uint64_t{1} << 52;
  const auto bits = std::bit_cast<uint64_t>(size);
  const __uint128_t digits = bits % kLeadingOne + kLeadingOne;
  const uint64_t first_bit = bits / kLeadingOne - (1075 - 62);
  const auto word = [&](uint64_t index) {
    const uint64_t* pair = &kTwoOverPi[first_bit / 64 + index];
    return static_cast<uint64_t>((__uint128_t{pair[0]} << 64 | pair[1]) >> (64 - first_bit % 64));
  };
  // In right angles, with two bits before the point. No double leaves more than 61 zeros after it.
  const __uint128_t angle = (digits * word(0) << 64) + digits * word(1) + (digits * word(2) >> 64);
  // The fraction is cut up as two words, since GCC 14 drops bits of a field that straddles them.
  const auto high = static_cast<int64_t>(angle >> 62);
  const auto low = static_cast<uint64_t>(angle) << 2;
  const auto middle = static_cast<int64_t>((high & 0x7FF) << 42 | low >> 22);
  const auto [head, tail] =
      wide_sum(static_cast<double>(high >> 11) * 0x1p-53, static_cast<double>(middle) * 0x1p-106);
  const Wide rest{head, tail + static_cast<double>(low & 0x3FFFFF) * 0x1p-128};
  return {static_cast<uint64_t>(angle >> 126) + (high < 0 ? 1 : 0),
          wide_product(rest, kRightAngle)};
}

// Taylor's coefficients for the powers `first`, `first + 2` and so on, of the sine or the cosine.
template <size_t kTerms>
consteval std::array<double, kTerms> series_from(size_t first) {
  std::array<double, kTerms> coefficients{};
  double factorial = 1;
  for (size_t power = 1; power < first + 2 * kTerms - 1; ++power) {
    factorial *= static_cast<double>(power);
    if (power >= first && (power - first) % 2 == 0)
      coefficients[(power - first) / 2] = (power % 4 < 2 ? 1 : -1) / factorial;
  }
  return coefficients;
}

}  // namespace

Rotation sincos(double x) {
  const Reduced reduced = Reduced::roughly(std::abs(x));
  if (reduced.is_close(std::abs(x))) return reduced.rotation(x);
  if (std::isfinite(x)) return reduce_exactly(std::abs(x)).rotation(x);
  return {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};
}

double tan(double x) {
  const Rotation rotation = sincos(x);
  return rotation.sin / rotation.cos;
}

// The angle is a multiple of pi / 4, plus or minus the arctangent of at most 1/2.
double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return x + y;
  double low = std::min(std::abs(x), std::abs(y));
  double high = std::max(std::abs(x), std::abs(y));
  if (high == 0 || high > 0x1p1000) {
    // Numbers with much the same ratio, whose sum is finite and not 0.
    low = std::isinf(low) ? 1 : std::isinf(high) ? 0 : low / 2;
    high = high == 0 || std::isinf(high) ? 1 : high / 2;
  }
  // Near the diagonal, the tangent of the angle to it.
  const int diagonal = low + low > high ? 1 : 0;
  const double t = (low - diagonal * high) / (high + diagonal * low);
  const double rest = t + t * t * t * polynomial(t * t, Fits::kAtan);

  const int steep = std::abs(y) > std::abs(x) ? 1 : 0;
  const int left = std::signbit(x) ? 1 : 0;
  const int mirrored = steep ^ left;
  const double right_angles = 0.5 * (2 * (left + mirrored) + (1 - 2 * mirrored) * diagonal);
  return std::copysign(right_angles * kRightAngle.head +
                           (right_angles * kRightAngle.tail + negated_if(mirrored, rest)),
                       y);
}

// The angle and the first two terms of each series are carried in two doubles.
Rotation eighths_of_turn(int64_t part, int64_t whole) {
  constexpr Wide kSixth{0x1.5555555555555p-3, 0x1.5555555555555p-57};
  constexpr auto kSine = series_from<7>(5);
  constexpr auto kCosine = series_from<8>(4);
  const Wide ratio = wide_quotient(static_cast<double>(part), {2 * static_cast<double>(whole), 0});
  const Wide angle = wide_product(ratio, kRightAngle);
  const Wide square = wide_product(angle, angle);
  const Wide term = wide_product(wide_product(square, angle), kSixth);
  const double fourth = square.head * square.head + 2 * square.head * square.tail;
  const Wide cosine = ordered_sum(1, -0.5 * square.head);
  const Wide sine = ordered_sum(angle.head, -term.head);
  return {
      cosine.head + (cosine.tail - 0.5 * square.tail + fourth * polynomial(square.head, kCosine)),
      sine.head + (sine.tail + (angle.tail - term.tail) +
                   angle.head * fourth * polynomial(square.head, kSine))};
}

}  // namespace tensor::scalar
