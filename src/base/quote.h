#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace tensor {

// Enough to recognise a place in a file, and any path that a person would type.
inline constexpr size_t kQuotedText = 40;
inline constexpr size_t kQuotedPath = 1024;

// The length of the UTF-8 character that `text` starts with, or 0 if it is malformed or NUL.
size_t character_length(std::string_view text);

// A byte as \xNN.
std::array<char, 4> escaped(char byte);

// About `most_bytes` of untrusted text in double quotes, fit for a message: control characters,
// no-break spaces and bytes that are not UTF-8 become \xNN.
std::string quote(std::string_view text, size_t most_bytes = kQuotedText);

}  // namespace tensor
