#include "base/quote.h"

#include <array>
#include <bit>
#include <cstdint>

namespace tensor {
namespace {

// A control character, or the no-break space, which passes for an ordinary one.
bool is_unseen(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  return lead < ' ' || lead == 0x7F || (lead == 0xC2 && static_cast<uint8_t>(text[1]) <= 0xA0);
}

}  // namespace

size_t character_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(lead));
  if (length == 0) return lead != 0 ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;

  uint32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3FU);
  }
  // Lower codes are overlong.
  constexpr std::array<uint32_t, 3> kLowest{0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLowest[length - 2] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

std::array<char, 4> escaped(char byte) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  return {'\\', 'x', kHexDigits[(byte >> 4) & 0xF], kHexDigits[byte & 0xF]};
}

std::string quote(std::string_view text, size_t most_bytes) {
  std::string quoted = "\"";
  size_t at = 0;
  while (at < text.size() && at < most_bytes) {
    const size_t length = character_length(text.substr(at));
    if (length != 0 && !is_unseen(text.substr(at))) {
      quoted += text.substr(at, length);
      at += length;
    } else {
      const auto escape = escaped(text[at++]);
      quoted.append(escape.data(), escape.size());
    }
  }
  return quoted + (at < text.size() ? "\"..." : "\"");
}

}  // namespace tensor
