#include "io/decimal.h"

#include <array>
#include <charconv>
#include <cmath>
#include <optional>

namespace tensor::io {
namespace {

// Holds any double in scientific form.
using Buffer = std::array<char, 32>;

Decimal without_trailing_zeros(Decimal decimal) {
  for (; decimal.count > 1 && decimal.digits % 10 == 0; --decimal.count) decimal.digits /= 10;
  return decimal;
}

// With a precision the result keeps its trailing zeros; without one it is the shortest.
template <class Float, class... Precision>
Decimal scientific(Float magnitude, Precision... precision) {
  Buffer text;
  const char* end = std::to_chars(text.begin(), text.end(), magnitude,
                                  std::chars_format::scientific, precision...)
                        .ptr;
  Decimal decimal{};
  const char* at = text.data();
  for (; *at != 'e'; ++at) {
    if (*at == '.') continue;
    decimal.digits = decimal.digits * 10 + (*at - '0');
    ++decimal.count;
  }
  std::from_chars(at + (at[1] == '+' ? 2 : 1), end, decimal.exponent);
  return decimal;
}

bool reads_back_as(const Decimal& decimal, double magnitude, DType dtype) {
  Buffer text;
  char* end = std::to_chars(text.begin(), text.end() - 1, decimal.digits).ptr;
  *end++ = 'e';
  end = std::to_chars(end, text.end(), decimal.exponent - decimal.count + 1).ptr;
  double value = 0;
  std::from_chars(text.data(), end, value);
  return narrow(value, dtype) == magnitude;
}

bool is_power_of_two(double magnitude) {
  int exponent = 0;
  return std::frexp(magnitude, &exponent) == 0.5;
}

std::optional<Decimal> nearest_that_reads_back(double magnitude, DType dtype, int count) {
  Decimal decimal = scientific(magnitude, count - 1);
  if (reads_back_as(decimal, magnitude, dtype)) return without_trailing_zeros(decimal);

  // Values lie twice as far apart above a power of two, so the next decimal up may still do.
  if (!is_power_of_two(magnitude)) return std::nullopt;
  ++decimal.digits;
  if (!reads_back_as(decimal, magnitude, dtype)) return std::nullopt;
  decimal = without_trailing_zeros(decimal);
  const bool carried = decimal.digits == 10;  // from 9.99 to 10.00
  return carried ? Decimal{1, 1, decimal.exponent + 1} : decimal;
}

}  // namespace

Decimal shortest_decimal(double magnitude, DType dtype) {
  if (dtype == DType::float64) return scientific(magnitude);
  if (dtype == DType::float32) return scientific(static_cast<float>(magnitude));
  // std::to_chars knows no 16-bit floats, but they need five digits at most.
  for (int count = 1;; ++count) {
    if (const auto decimal = nearest_that_reads_back(magnitude, dtype, count)) return *decimal;
  }
}

Decimal rounded_decimal(double magnitude, int count) {
  return without_trailing_zeros(scientific(magnitude, count - 1));
}

Decimal faithful_decimal(double magnitude, DType dtype, int count) {
  // Anywhere else, if the nearest does not read back then nothing does.
  if (is_power_of_two(magnitude)) {
    if (const auto decimal = nearest_that_reads_back(magnitude, dtype, count)) return *decimal;
  }
  return rounded_decimal(magnitude, count);
}

double narrow(double value, DType dtype) {
  if (dtype == DType::float64) return value;
  const auto single = static_cast<float>(value);
  if (dtype == DType::float32) return single;
  return dtype == DType::float16 ? Float16::from(single).widen() : BFloat16::from(single).widen();
}

}  // namespace tensor::io
