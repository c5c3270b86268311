#include "io/npy_header.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/quote.h"

namespace tensor::io {
namespace {

constexpr std::string_view kSpaces = " \t\r\n\f";

// The few Python literals that a header is made of. Each method first skips spaces and comments.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_expecting(quote(token));
  }

  void expect_end() {
    skip_spaces();
    if (!rest_.empty()) fail_expecting("nothing more");
  }

  // Calls `item` for each entry of a list with commas between, and perhaps one after.
  template <class Item>
  void list_until(std::string_view closer, const Item& item) {
    while (!accept(closer)) {
      item();
      if (accept(closer)) return;
      if (!accept(",")) fail_expecting("a comma or " + quote(closer));
    }
  }

  std::string_view string() {
    skip_spaces();
    const size_t open = rest_.starts_with('u') ? 1 : 0;  // Python 2's u'text'
    if (rest_.find_first_of("'\"") != open) fail_expecting("a quoted string");
    const size_t close = rest_.find(rest_[open], open + 1);
    if (close == std::string_view::npos) fail_expecting("a string with a closing quote");
    const std::string_view contents = rest_.substr(open + 1, close - open - 1);
    rest_.remove_prefix(close + 1);
    return contents;
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) fail_expecting("True or False");
    return false;
  }

  // Within a list, whether three digits follow its comma at once.
  bool at_digit_group() const {
    return *std::prev(rest_.begin()) == ',' && rest_.find_first_not_of("0123456789") == 3;
  }

  int64_t length() {
    skip_spaces();
    int64_t value = 0;
    const auto parsed = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    const std::string_view digits = rest_.substr(0, parsed.ptr - rest_.data());
    if (digits.empty()) fail_expecting("the length of an axis");
    if (digits[0] == '-') fail(TSR_BAD_FORMAT, "the shape has a negative length, ", quote(digits));
    if (digits.size() > 1 && digits[0] == '0') {
      fail(TSR_BAD_FORMAT, "the shape's length ", quote(digits),
           " has a leading zero; write lengths without those or thousands separators");
    }
    if (parsed.ec != std::errc()) {
      fail(TSR_LIMIT_EXCEEDED, "the shape's length ", quote(digits), " does not fit in 64 bits");
    }
    rest_.remove_prefix(digits.size());
    accept("L");  // Python 2's long integers
    return value;
  }

 private:
  void skip_to(size_t position) { rest_.remove_prefix(std::min(position, rest_.size())); }

  void skip_spaces() {
    for (;; skip_to(rest_.find('\n'))) {
      skip_to(rest_.find_first_not_of(kSpaces));
      if (!rest_.starts_with('#')) return;
    }
  }

  [[noreturn]] void fail_expecting(std::string_view wanted) const {
    const std::string_view found = rest_.substr(0, rest_.find_last_not_of(kSpaces) + 1);
    fail(TSR_BAD_FORMAT, "the header is malformed: expected ", wanted, " at ",
         found.empty() ? "its end" : quote(found));
  }

  std::string_view rest_;
};

StoredType scan_type(Scanner& scanner) {
  if (scanner.accept("[") || scanner.accept("(") || scanner.accept("{")) {
    fail(TSR_UNSUPPORTED_DTYPE, "structured dtypes are not supported; save each field on its own");
  }
  return parse_descr(scanner.string());
}

Dims scan_shape(Scanner& scanner, Dims& grouped) {
  constexpr int64_t kGroup = 1000;
  Dims shape;
  grouped = {};
  int64_t rank = 0;
  scanner.expect("(");
  scanner.list_until(")", [&] {
    const bool is_group =
        rank > 0 && scanner.at_digit_group() && grouped.back() < INT64_MAX / kGroup;
    const int64_t length = scanner.length();
    if (++rank > TSR_MAX_RANK) return;
    shape.push_back(length);
    if (is_group) {
      grouped.back() = grouped.back() * kGroup + length;
    } else {
      grouped.push_back(length);
    }
  });
  require_rank_fits(rank);
  return shape;
}

template <class T>
const T& present(const std::optional<T>& value, std::string_view key) {
  if (!value) fail(TSR_BAD_FORMAT, "the header has no ", quote(key));
  return *value;
}

}  // namespace

NpyHeader parse_npy_header(std::string_view text) {
  std::optional<StoredType> type;
  std::optional<bool> fortran_order;
  std::optional<Dims> shape;
  Dims grouped_shape;

  Scanner scanner(text);
  scanner.expect("{");
  scanner.list_until("}", [&] {
    const std::string_view key = scanner.string();
    scanner.expect(":");
    if (key == "descr") {
      type = scan_type(scanner);
    } else if (key == "fortran_order") {
      fortran_order = scanner.boolean();
    } else if (key == "shape") {
      shape = scan_shape(scanner, grouped_shape);
    } else {
      fail(TSR_BAD_FORMAT, "the header has an unknown key, ", quote(key));
    }
  });
  scanner.expect_end();
  // The last line feed has been pushed out of the header, and every element would be misread.
  if (text.ends_with('\r')) {
    fail(TSR_BAD_FORMAT, "its line endings were converted; write or copy it again in binary mode");
  }

  NpyHeader header{present(type, "descr"), present(fortran_order, "fortran_order"),
                   present(shape, "shape"), grouped_shape};
  checked_byte_count(header.type.dtype, header.shape);
  return header;
}

}  // namespace tensor::io
