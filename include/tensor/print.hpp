#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

#include "dense.hpp"

namespace tsr {

/// A tensor as NumPy's `str` shows it. More than 1000 elements are summarised. It takes
/// `print_repr` and `print_all`.
[[nodiscard]] inline std::string to_string(const Tensor& x, PrintFlag flags = {},
                                           ContextRef context = {}) {
  struct String : detail::Handle<String, tsr_string> {};
  tsr_string* out = nullptr;
  check(tsr_to_string(context.get(), x.get(), static_cast<std::uint32_t>(flags), &out));
  return tsr_string_text(String::adopt(out).get());
}

// These are templates so that only their users need <ostream>.

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const Tensor& x) {
  return stream << to_string(x).c_str();
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             DType dtype) {
  return stream << dtype_name(dtype);
}

template <class Traits, class T, std::size_t kCapacity>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const List<T, kCapacity>& list) {
  std::string text;
  for (const T item : list) text += (text.empty() ? "" : ", ") + std::to_string(item);
  return stream << '[' << text.c_str() << ']';
}

}  // namespace tsr
