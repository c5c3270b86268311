#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <string_view>

#include "base/small_vector.h"
#include "core/layout.h"

namespace tensor::io {

// Text of a bounded length, built without allocating.
template <size_t Capacity>
class ShortText {
 public:
  operator std::string_view() const { return {characters_.data(), size()}; }
  size_t size() const { return characters_.size(); }

  void add(std::string_view text) { characters_.append(text); }

  template <std::integral Int>
  void add(Int number) {
    std::array<char, 20> digits;
    add({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
  }

  // A count below 1 adds nothing.
  void repeat(char character, ptrdiff_t count) {
    for (; count > 0; --count) characters_.push_back(character);
  }

  // As Python shows a tuple: (), (3,) or (3, 4).
  void add_tuple(Extents items) {
    add("(");
    for (size_t i = 0; i < items.size(); ++i) {
      if (i > 0) add(", ");
      add(items[i]);
    }
    add(items.size() == 1 ? ",)" : ")");
  }

 private:
  SmallVector<char, Capacity> characters_;
};

// Holds any shape as a tuple, at 19 digits and a separator an axis, with room for words around it.
using ShapeText = ShortText<kMaxRank * 21 + 256>;

}  // namespace tensor::io
