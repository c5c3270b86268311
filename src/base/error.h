#pragma once

#include <tensor.h>

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tensor {

// The one exception that the library throws. The C boundary puts the function's name in front.
class Error : public std::exception {
 public:
  Error(tsr_status status, std::string message) : status_(status), message_(std::move(message)) {}

  tsr_status status() const { return status_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  tsr_status status_;
  std::string message_;
};

// Message parts. Other types join in by overloading `append` in this namespace. None is inlined,
// since there are hundreds of messages.
void append(std::string& text, std::string_view part);

template <class Number>
requires std::integral<Number> || std::floating_point<Number>
[[gnu::noinline]] void append(std::string& text, Number number) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

// Shapes and indices read as [3, 512].
void append(std::string& text, std::span<const int64_t> list);

template <class... Parts>
std::string concatenate(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

[[noreturn]] void throw_error(tsr_status status, std::string& message);

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(tsr_status status, const Parts&... parts) {
  std::string message;
  (append(message, parts), ...);
  throw_error(status, message);
}

inline void require_known_flags(uint32_t flags, uint32_t known) {
  if ((flags & ~known) != 0) fail(TSR_INVALID_ARGUMENT, "unknown flag bits ", flags & ~known);
}

}  // namespace tensor
