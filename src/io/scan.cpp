#include "io/scan.h"

#include <algorithm>
#include <array>
#include <cfenv>
#include <optional>

#include "platform/platform.h"

namespace tensor::io {
namespace {

// Past 64 bits with room to spare, and far from overflow. Digits that reach it without trailing
// zeros are too large a number, or a fraction, wherever the point lies.
constexpr Wide kTooLarge = Wide{1} << 100;

// More than any line's digits can make up for.
constexpr int64_t kHugeExponent = int64_t{1} << 40;

// Room for all 767 digits that a double can have.
constexpr size_t kLongestFortranNumber = 1024;

int digit_value(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  const int lower = c | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

// Drops a sign, and returns whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

int64_t exponent_in(std::string_view text) {
  const bool negative = take_sign(text);
  int64_t exponent = 0;
  for (const char c : text) exponent = std::min(exponent * 10 + (c - '0'), kHugeExponent);
  return negative ? -exponent : exponent;
}

// Multiplies by radix^power, unless that makes a fraction or too large a number.
bool scale(Wide& value, int radix, int64_t power) {
  for (; value != 0 && power < 0 && value % radix == 0; ++power) value /= radix;
  for (; value != 0 && power > 0 && value < kTooLarge; --power) value *= radix;
  return value == 0 || (power == 0 && value < kTooLarge);
}

const char* scan_as_c(const char* at, double& value) {
  const std::string_view word = word_at(at);
  if (word.empty()) return nullptr;
  // On x86-64 strtod follows the x87's rounding mode, which DefaultFloatMode leaves to the host.
  std::fenv_t before;
  std::feholdexcept(&before);
  std::fesetround(FE_TONEAREST);
  char* stop = nullptr;
  value = platform::parse_double(at, &stop);
  std::fesetenv(&before);
  return stop == at + word.size() ? stop : nullptr;
}

// Where the exponent starts, if it is one that only Fortran writes: 1.5D+02, 1.5Q+02, or with three
// digits and no room for a letter, 0.15+103.
std::optional<size_t> fortran_exponent_in(std::string_view word) {
  size_t mark = word.starts_with('-') || word.starts_with('+') ? 1 : 0;
  bool has_point = false;
  for (; mark < word.size() && (word[mark] == '.' || digit_value(word[mark]) <= 9); ++mark) {
    has_point |= word[mark] == '.';
  }
  if (mark == word.size()) return std::nullopt;
  const char c = word[mark];
  const bool is_bare = (c == '+' || c == '-') && has_point && word.size() - mark == 4;
  const bool is_fortran = c == 'D' || c == 'd' || c == 'Q' || c == 'q' || is_bare;
  return is_fortran ? std::optional(mark) : std::nullopt;
}

}  // namespace

const char* scan_any_real(const char* at, double& value) {
  const std::string_view word = word_at(at);
  const std::optional<size_t> mark = fortran_exponent_in(word);
  if (!mark || word.size() > kLongestFortranNumber) return scan_as_c(at, value);

  std::array<char, kLongestFortranNumber + 3> text;
  const bool has_letter = word[*mark] != '+' && word[*mark] != '-';
  char* end = std::copy_n(at, *mark, text.data());
  *end = 'e';
  end = std::ranges::copy(word.substr(*mark + (has_letter ? 1 : 0)), end + 1).out;
  end[0] = ' ';
  end[1] = '\0';
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  const bool is_number =
      (error == std::errc() && stop == end) || scan_as_c(text.data(), value) != nullptr;
  return is_number ? at + word.size() : nullptr;
}

const char* scan_any_whole(const char* at, Wide& value) {
  double rounded = 0;
  std::string_view text = word_at(at);
  const char* end = scan_real(at, at + text.size(), rounded);
  if (end == nullptr) return nullptr;

  // The word is well formed, and is digits x radix^power unless it is inf or nan.
  const bool negative = take_sign(text);
  if (text[0] != '.' && digit_value(text[0]) > 9) return nullptr;
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  if (is_hex) text.remove_prefix(2);
  const int radix = is_hex ? 2 : 10;
  const int power_per_digit = is_hex ? 4 : 1;

  const size_t mark = std::min(text.find_first_of(is_hex ? "pP" : "eEdDqQ+-"), text.size());
  const std::string_view exponent = text.substr(mark);
  int64_t power = exponent_in(exponent.substr(exponent.find_first_of("pPeEdDqQ") == 0 ? 1 : 0));
  int64_t owed = 0;  // by digits since the last one that was not zero
  bool after_point = false;
  value = 0;
  for (const char c : text.substr(0, mark)) {
    if (c == '.') {
      after_point = true;
      continue;
    }
    if (after_point) power -= power_per_digit;
    owed += power_per_digit;
    if (c == '0') continue;
    if (!scale(value, radix, owed)) return nullptr;
    value += digit_value(c);
    owed = 0;
  }
  if (!scale(value, radix, power + owed)) return nullptr;
  if (negative) value = -value;
  return end;
}

}  // namespace tensor::io
