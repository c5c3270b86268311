#include "io/element_format.h"

#include <algorithm>
#include <concepts>
#include <string_view>

namespace tensor::io {
namespace {

constexpr std::string_view kTrue = "True";
constexpr std::string_view kFalse = "False";

}  // namespace

Word scalar_word(DType dtype, const std::byte* element) {
  Word word;
  visit(dtype, [&]<class T>(T) {
    if constexpr (std::same_as<T, Bool>) {
      word.add(*element != std::byte{0} ? kTrue : kFalse);
    } else if constexpr (std::integral<T>) {
      word.add(*reinterpret_cast<const T*>(element));
    } else {
      write_float_scalar(dtype, element, word);
    }
  });
  return word;
}

ElementFormat::ElementFormat(const View& x, ShownElements& elements) : dtype_(x.dtype) {
  if (is_inexact(dtype_)) {
    real_.emplace(dtype_, Part::real, elements);
    if (is_complex(dtype_)) imaginary_.emplace(dtype_, Part::imaginary, elements);
  } else if (is_integer(dtype_)) {
    elements.for_each([&](const std::byte* element) {
      width_ = std::max(width_, std::ssize(scalar_word(dtype_, element)));
    });
  } else if (x.rank() > 0) {
    width_ = kFalse.size();
  }
}

Word ElementFormat::operator()(const std::byte* element) const {
  Word word;
  if (real_) {
    real_->write(element, word);
    if (imaginary_) imaginary_->write(element, word);
  } else {
    const Word bare = scalar_word(dtype_, element);
    word.repeat(' ', width_ - std::ssize(bare));
    word.add(bare);
  }
  return word;
}

}  // namespace tensor::io
