#pragma once

#include <string_view>

#include "fusion/expression.h"
#include "runtime/heap.h"

namespace tensor::fusion {

struct Token {
  enum class Kind : uint8_t { name, number, symbol, end };

  Kind kind;
  std::string_view text;
  Place place;

  bool is(std::string_view symbol) const { return kind == Kind::symbol && text == symbol; }
};

// The token in quotes, or "the end".
void append(std::string& text, const Token& token);

template <class... Parts>
[[noreturn]] void fail_at(Place place, const Parts&... parts) {
  fail(TSR_BAD_FORMAT, place, ": ", parts...);
}

// Cuts text into Python's names, numbers and operators, whatever the host's locale.
class Lexer {
 public:
  explicit Lexer(std::string_view source) : rest_(source), next_(scan()) {}

  const Token& peek() const { return next_; }
  Token take() {
    line_ = next_.place.line;
    return std::exchange(next_, scan());
  }

  // Whether a line ends between the last token and the next.
  bool breaks_line() const { return next_.place.line != line_; }

  bool take_if(std::string_view symbol) {
    const bool found = next_.is(symbol);
    if (found) take();
    return found;
  }

 private:
  Token scan();
  Token cut(Token::Kind kind, size_t length);

  std::string_view rest_;
  Place place_;
  Token next_;
  uint32_t line_ = 1;
};

bool is_name(std::string_view text);

// An int64, uint64, float64 or complex128.
Term number_in(Heap& heap, const Token& token);

Term real_number(double value);

}  // namespace tensor::fusion
