#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/error.h"

namespace tensor::io {

// Enough to recognise a place in a file, and any path that a person would type.
inline constexpr size_t kQuotedText = 40;
inline constexpr size_t kQuotedPath = 1024;

// About `most_bytes` of untrusted text in double quotes, fit for a message: control characters and
// bytes that are not UTF-8 become \xNN.
std::string quote(std::string_view text, size_t most_bytes = kQuotedText);

// Runs `body`, and puts the path in front of any error from it.
template <class Body>
auto naming_path(const char* path, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    fail(error.status(), quote(path, kQuotedPath), ": ", error.what());
  }
}

}  // namespace tensor::io
