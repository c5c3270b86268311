#pragma once

#include <cstddef>
#include <optional>

#include "io/float_format.h"
#include "io/shown_elements.h"

namespace tensor::io {

// Turns the shown elements of a tensor of any dtype into words of one width.
class ElementFormat {
 public:
  ElementFormat(const View& x, ShownElements& elements);

  Word operator()(const std::byte* element) const;

 private:
  DType dtype_;
  ptrdiff_t width_ = 0;  // of bools and integers
  std::optional<FloatFormat> real_;
  std::optional<FloatFormat> imaginary_;
};

// An element outside any array.
Word scalar_word(DType dtype, const std::byte* element);

}  // namespace tensor::io
