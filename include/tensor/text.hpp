#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "error.hpp"

namespace tsr {

/// A path, name or formula in UTF-8, from any kind of string or a std::filesystem::path.
class Text {
 public:
  template <class String>
  requires std::is_convertible_v<const String&, std::string_view> ||
      std::is_convertible_v<const String&, std::u8string_view> || requires(const String& path) {
    path.u8string();
  }
  Text(const String& text) {
    if constexpr (std::is_pointer_v<String>) {
      if (text == nullptr) detail::fail(Status::invalid_argument, "a string is a null pointer");
    }
    if constexpr (requires { text.u8string(); }) {
      assign<char8_t>(text.u8string());
    } else if constexpr (std::is_convertible_v<const String&, std::string_view>) {
      assign<char>(text);
    } else {
      assign<char8_t>(text);
    }
  }

  Text(std::nullptr_t) = delete;

  [[nodiscard]] const char* c_str() const noexcept { return text_.c_str(); }

 private:
  template <class Char>
  void assign(std::basic_string_view<Char> text) {
    text_.assign(reinterpret_cast<const char*>(text.data()), text.size());
    // C would stop there, and so name another file.
    if (text_.find('\0') != std::string::npos) {
      detail::fail(Status::invalid_argument,
                   "a string has a zero byte after '" + std::string(c_str()) + "'");
    }
  }

  std::string text_;
};

namespace detail {

template <class Range>
concept Texts = std::convertible_to<decltype(*std::begin(std::declval<const Range&>())), Text>;

inline std::vector<const char*> c_strings(const std::vector<Text>& texts) {
  std::vector<const char*> pointers(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].c_str();
  return pointers;
}

}  // namespace detail
}  // namespace tsr
