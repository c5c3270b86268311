#include "io/print.h"

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "io/float_format.h"
#include "io/short_text.h"
#include "io/shown_elements.h"

namespace tensor::io {
namespace {

// NumPy's defaults.
constexpr size_t kLineWidth = 75;
constexpr int64_t kMostUnsummarised = 1000;

// With brackets and indentation an element takes under 200 bytes, so any text fits in the 2 GB
// that strings hold in other languages.
constexpr int64_t kMostShown = 10'000'000;

// What goes around the outermost brackets, and after every item but the last.
struct Style {
  std::string_view prefix;
  std::string_view suffix;
  std::string_view comma;
};
constexpr Style kStr{"", "", ""};
constexpr Style kRepr{"array(", ")", ","};
constexpr std::string_view kEllipsis = "...";

constexpr std::string_view kTrue = "True";
constexpr std::string_view kFalse = "False";

// An element outside any array.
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

// Turns the shown elements of a tensor of any dtype into words of one width.
class ElementFormat {
 public:
  ElementFormat(const View& x, ShownElements& elements) : dtype_(x.dtype) {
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

  Word operator()(const std::byte* element) const {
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

 private:
  DType dtype_;
  ptrdiff_t width_ = 0;  // of bools and integers
  std::optional<FloatFormat> real_;
  std::optional<FloatFormat> imaginary_;
};

// Lays words out in nested brackets.
class Page {
 public:
  Page(HeapString& text, const Style& style, size_t rank)
      : text_(text), style_(style), rank_(rank) {}

  void write(ShownElements& elements, const ElementFormat& format) {
    text_.append(rank_, '[');
    text_ += format(elements.address());
    while (const auto step = elements.advance()) {
      if (step->axis + 1 == rank_) {
        if (step->jumped) continue_row(kEllipsis);
        continue_row(format(elements.address()));
      } else {
        start_row(*step);
        text_ += format(elements.address());
      }
    }
    text_.append(rank_, ']');
  }

 private:
  void break_line(size_t breaks, size_t open_brackets) {
    text_.append(breaks, '\n');
    line_start_ = text_.size();
    text_.append(style_.prefix.size() + open_brackets, ' ');
  }

  void continue_row(std::string_view word) {
    text_ += style_.comma;
    // Every line leaves room for all that could close it.
    const size_t end = text_.size() - line_start_ + 1 + word.size() + rank_ + style_.suffix.size();
    if (end <= kLineWidth) {
      text_ += ' ';
    } else {
      text_.resize(text_.find_last_not_of(' ') + 1);
      break_line(1, rank_);
    }
    text_ += word;
  }

  void start_row(ShownElements::Step step) {
    const size_t open = step.axis + 1;
    const size_t closed = rank_ - open;
    text_.append(closed, ']').append(style_.comma);
    break_line(closed, open);
    if (step.jumped) {
      text_.append(kEllipsis).append(style_.comma);
      break_line(closed, open);
    }
    text_.append(closed, '[');
  }

  HeapString& text_;
  const Style& style_;
  size_t rank_;
  size_t line_start_ = 0;
};

void write_elements(const View& x, bool summarised, const Style& style, HeapString& text) {
  if (x.size() == 0) {
    text += "[]";
    return;
  }
  ShownElements elements(x, summarised);
  if (elements.count() > kMostShown) {
    fail(TSR_LIMIT_EXCEEDED, "the text of shape ", x.shape, " would show ", elements.count(),
         " elements, more than the limit of ", kMostShown, "; print a slice");
  }
  Page(text, style, x.rank()).write(elements, ElementFormat(x, elements));
}

// Whether Python's own numbers would give this dtype.
bool is_implied(DType dtype) {
  return dtype == DType::boolean || dtype == DType::int64 || dtype == DType::float64 ||
         dtype == DType::complex128;
}

// The shape and dtype, where the elements do not tell them.
void write_keywords(const View& x, bool summarised, HeapString& text) {
  const bool is_empty = x.size() == 0;
  ShapeText keywords;
  if (summarised || (is_empty && x.rank() > 1)) {
    keywords.add("shape=");
    keywords.add_tuple(x.shape);
  }
  if (is_empty || !is_implied(x.dtype)) {
    keywords.add(keywords.size() > 0 ? ", dtype=" : "dtype=");
    keywords.add(name_of(x.dtype));
  }
  if (keywords.size() == 0) return;

  text += kRepr.comma;
  const size_t column = text.size() - (text.rfind('\n') + 1);
  if (column + 1 + keywords.size() + kRepr.suffix.size() <= kLineWidth) {
    text += ' ';
  } else {
    text.append("\n").append(kRepr.prefix.size(), ' ');
  }
  text += keywords;
}

}  // namespace

Ref<Text> print(Heap& heap, const View& x, uint32_t flags) {
  require_known_flags(flags, TSR_PRINT_REPR | TSR_PRINT_ALL);
  const bool summarised = (flags & TSR_PRINT_ALL) == 0 && x.size() > kMostUnsummarised;

  HeapString text{HeapAllocator<char>(heap)};
  if ((flags & TSR_PRINT_REPR) != 0) {
    text += kRepr.prefix;
    write_elements(x, summarised, kRepr, text);
    write_keywords(x, summarised, text);
    text += kRepr.suffix;
  } else if (x.rank() > 0) {
    write_elements(x, summarised, kStr, text);
  } else {
    text += scalar_word(x.dtype, x.data);
  }
  return Text::create(heap, std::move(text));
}

}  // namespace tensor::io
