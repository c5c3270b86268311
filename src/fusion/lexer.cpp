#include "fusion/lexer.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>

#include "base/quote.h"

namespace tensor::fusion {
namespace {

constexpr std::array<std::string_view, 10> kPairedSymbols{
    "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};

constexpr std::string_view kSpaces = " \t\r\n";

bool is_digit(char byte) { return '0' <= byte && byte <= '9'; }
char lower(char byte) { return static_cast<char>(byte | 0x20); }

// Any character past ASCII may be part of a name.
bool is_in_name(char byte) {
  return is_digit(byte) || ('a' <= lower(byte) && lower(byte) <= 'z') || byte == '_' ||
         static_cast<uint8_t>(byte) >= 0x80;
}

int base_of(std::string_view number) {
  if (number.size() < 2 || number[0] != '0') return 10;
  const char letter = lower(number[1]);
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

// Takes in any letters that follow, so that "2x" is one bad number.
size_t length_of_number(std::string_view text) {
  const bool has_exponent = base_of(text) == 10;
  size_t length = 1;
  for (; length < text.size(); ++length) {
    const char byte = text[length];
    const bool signs_exponent =
        has_exponent && (byte == '+' || byte == '-') && lower(text[length - 1]) == 'e';
    if (!is_in_name(byte) && byte != '.' && !signs_exponent) break;
  }
  return length;
}

template <class Number, class... Base>
std::errc read_whole(std::string_view digits, Number& value, Base... base) {
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base...);
  return end == digits.end() ? error : std::errc::invalid_argument;
}

}  // namespace

void append(std::string& text, const Token& token) {
  text += token.kind == Token::Kind::end ? "the end" : quote(token.text);
}

Token Lexer::scan() {
  const auto skip = [&](size_t length) { cut(Token::Kind::end, std::min(length, rest_.size())); };
  for (skip(rest_.find_first_not_of(kSpaces)); rest_.starts_with('#');
       skip(rest_.find_first_not_of(kSpaces))) {
    skip(rest_.find('\n'));
  }
  if (rest_.empty()) return cut(Token::Kind::end, 0);
  if (is_digit(rest_[0]) || (rest_[0] == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
    return cut(Token::Kind::number, length_of_number(rest_));
  }
  if (is_in_name(rest_[0])) {
    return cut(Token::Kind::name,
               std::find_if_not(rest_.begin(), rest_.end(), is_in_name) - rest_.begin());
  }
  const bool paired =
      std::count(kPairedSymbols.begin(), kPairedSymbols.end(), rest_.substr(0, 2)) > 0;
  return cut(Token::Kind::symbol, paired ? 2 : 1);
}

Token Lexer::cut(Token::Kind kind, size_t length) {
  const Token token{kind, rest_.substr(0, length), place_};
  rest_.remove_prefix(length);
  for (const char byte : token.text) {
    const bool continues_character = (byte & 0xC0) == 0x80;
    if (!continues_character) ++place_.column;
    if (byte == '\n') place_ = {place_.line + 1, 1};
  }
  return token;
}

bool is_name(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), is_in_name);
}

Term real_number(double value) {
  return {
      .kind = Term::Kind::number, .code = TSR_FLOAT64, .number = {std::bit_cast<uint64_t>(value)}};
}

Term number_in(Heap& heap, const Token& token) {
  const int base = base_of(token.text);
  HeapString digits(token.text.substr(base == 10 ? 0 : 2), HeapAllocator<char>(heap));
  std::erase(digits, '_');

  uint64_t whole = 0;
  std::errc error = read_whole(digits, whole, base);
  if (error == std::errc()) {
    // Octal in C, Java and Go, decimal in C#, and a mistake in Python.
    if (base == 10 && whole != 0 && digits[0] == '0') {
      fail_at(token.place, token, " starts with 0; drop that, or write 0o for octal");
    }
    return {.kind = Term::Kind::number,
            .code = whole <= INT64_MAX ? TSR_INT64 : TSR_UINT64,
            .number = {whole}};
  }
  double real = 0;
  const bool imaginary = lower(token.text.back()) == 'j';
  if (base == 10) {
    if (imaginary) digits.pop_back();
    error = read_whole(digits, real);
  }
  if (error == std::errc::result_out_of_range) fail_at(token.place, token, " is out of range");
  if (error != std::errc()) fail_at(token.place, token, " is not a number");
  if (!imaginary) return real_number(real);
  return {.kind = Term::Kind::number,
          .code = TSR_COMPLEX128,
          .number = {0, std::bit_cast<uint64_t>(real)}};
}

}  // namespace tensor::fusion
