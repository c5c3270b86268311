// The C library's strtod needs a locale, which it would have to allocate.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

#include "platform/platform.h"

namespace tensor::platform {
namespace {

bool starts_in_any_case(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text.substr(0, lower.size()), lower,
                            [](char given, char wanted) { return (given | 0x20) == wanted; });
}

// Returns its end, or null. Out of range, libc++ gives infinity or zero as strtod does.
const char* parse_magnitude(std::string_view text, double& value) {
  // libc++ would ask the host's locale for the lower case of I.
  for (const std::string_view name : {"infinity", "inf"}) {
    if (!starts_in_any_case(text, name)) continue;
    value = HUGE_VAL;
    return text.data() + name.size();
  }
  if (text.starts_with('-')) return nullptr;
  const char* first = text.data();
  const char* last = first + text.size();
  if ((text.starts_with("0x") || text.starts_with("0X")) &&
      text.find_first_of(".0123456789abcdefABCDEF", 2) == 2) {
    const auto [end, error] = std::from_chars(first + 2, last, value, std::chars_format::hex);
    if (error != std::errc::invalid_argument) return end;
  }
  const auto [end, error] = std::from_chars(first, last, value);
  return error != std::errc::invalid_argument ? end : nullptr;
}

}  // namespace

double parse_double(const char* text, char** end) {
  const char* first = text;
  while (*first == ' ' || (*first >= '\t' && *first <= '\r')) ++first;
  const bool is_negative = *first == '-';
  if (is_negative || *first == '+') ++first;
  const char* last = first;
  while (*last > ' ') ++last;

  double value = 0;
  const char* stop = parse_magnitude({first, last}, value);
  *end = const_cast<char*>(stop != nullptr ? stop : text);
  return is_negative && stop != nullptr ? -value : value;
}

}  // namespace tensor::platform
