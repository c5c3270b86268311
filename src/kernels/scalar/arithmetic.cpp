#include "kernels/scalar/arithmetic.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "kernels/map.h"

namespace tensor::scalar {
namespace {

using Limits = std::numeric_limits<double>;

constexpr int kFractionBits = Limits::digits - 1;
constexpr int kBias = Limits::max_exponent - 1;
// Of the smallest denormal.
constexpr int kLowestExponent = Limits::min_exponent - Limits::digits;

// A size of digits * 2^exponent.
struct Dyadic {
  __uint128_t digits;
  int exponent;

  // Moves the first digit, which there must be, up until there are `width`.
  Dyadic widened(int width) const {
    const auto high = static_cast<uint64_t>(digits >> 64);
    const int zeros =
        high != 0 ? std::countl_zero(high) : 64 + std::countl_zero(static_cast<uint64_t>(digits));
    const int shift = zeros - (128 - width);
    return {digits << shift, exponent - shift};
  }

  // In units of 2^place, which are no smaller. The last bit is set if anything is cut off.
  __uint128_t in_units_of(int place) const {
    const int shift = std::min(place - exponent, 127);
    const __uint128_t kept = digits >> shift;
    return kept | (kept << shift != digits ? 1 : 0);
  }
};

Dyadic size_of_finite(double x) {
  constexpr uint64_t kLeadingOne = uint64_t{1} << kFractionBits;
  const auto bits = std::bit_cast<uint64_t>(std::abs(x));
  const int binade = std::max(static_cast<int>(bits >> kFractionBits) - 1, 0);
  return {bits - binade * kLeadingOne, binade + kLowestExponent};
}

// To the nearest double, or the even one of two.
double rounded(Dyadic size) {
  const Dyadic full = size.widened(127);
  const int place = std::max(full.exponent + 127 - Limits::digits, kLowestExponent);
  const auto quarters = static_cast<int64_t>(full.in_units_of(place - 2));
  return ldexp(static_cast<double>((quarters + 1 + (quarters >> 2 & 1)) >> 2), place);
}

}  // namespace

// Three factors reach from any value to beyond either end of the range. The most extreme goes
// last, so that a denormal is rounded once.
double ldexp(double x, int64_t exponent) {
  const auto take = [&exponent] {
    const int64_t part = std::clamp<int64_t>(exponent, 1 - kBias, kBias);
    exponent -= part;
    return std::bit_cast<double>((part + kBias) << kFractionBits);
  };
  const double last = take();
  if (exponent == 0) return x * last;
  const double middle = take();
  return x * take() * middle * last;
}

double fma(double a, double b, double c) {
  if (a == 0 || b == 0 || !std::isfinite(a) || !std::isfinite(b)) return a * b + c;
  if (c == 0) return a * b;
  if (!std::isfinite(c)) return c;
  const Dyadic left = size_of_finite(a);
  const Dyadic right = size_of_finite(b);
  // Both end in at least 20 zeros, so digits are cut off only where little can cancel.
  const Dyadic product =
      Dyadic{left.digits * right.digits, left.exponent + right.exponent}.widened(126);
  const Dyadic addend = size_of_finite(c).widened(126);
  const int place = std::max(product.exponent, addend.exponent);
  const __uint128_t first = product.in_units_of(place);
  const __uint128_t second = addend.in_units_of(place);
  if (((a < 0) != (b < 0)) == (c < 0)) return std::copysign(rounded({first + second, place}), c);
  if (first == second) return 0;
  return first < second ? std::copysign(rounded({second - first, place}), c)
                        : std::copysign(rounded({first - second, place}), -c);
}

double fmod(double a, double b) {
  if (!std::isfinite(a) || !(std::abs(b) > 0)) return Limits::quiet_NaN();
  if (std::abs(a) < std::abs(b)) return a;
  const Dyadic dividend = size_of_finite(a);
  const Dyadic divisor = size_of_finite(b);
  __uint128_t rest = dividend.digits;
  int places = dividend.exponent - divisor.exponent;
  // Long division, with a word for a digit.
  do {
    rest = (rest << std::min(places, 64)) % divisor.digits;
  } while ((places -= 64) > 0);
  return std::copysign(ldexp(static_cast<double>(static_cast<int64_t>(rest)), divisor.exponent), a);
}

double hypot(double x, double y) {
  const double square = x * x + y * y;
  if (square > 0x1p-900 && square <= Limits::max()) return std::sqrt(square);
  if (std::isinf(x) || std::isinf(y)) return Limits::infinity();
  const double scale = square > 1 ? 0x1p-600 : 0x1p600;
  return std::sqrt((x * scale) * (x * scale) + (y * scale) * (y * scale)) / scale;
}

std::complex<double> quotient(std::complex<double> a, std::complex<double> b) {
  const std::array inputs{reinterpret_cast<const std::byte*>(&a),
                          reinterpret_cast<const std::byte*>(&b)};
  std::complex<double> answer;
  kernels::binary_kernels(Isa::baseline, TSR_DIVIDE, DType::complex128)[0](
      inputs.data(), reinterpret_cast<std::byte*>(&answer), 1);
  return answer;
}

}  // namespace tensor::scalar
