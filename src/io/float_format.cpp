#include "io/float_format.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace tensor::io {
namespace {

// All of these are NumPy's.
constexpr int kMostFractionDigits = 8;
constexpr int kLeastExponentDigits = 2;
constexpr double kSmallestPositional = 1e-4;
constexpr double kWidestPositionalRatio = 1000;

// From here on, positional notation would show digits that the dtype does not have.
double positional_limit(DType dtype, double for_float64) {
  if (is_half(dtype)) return 1e3;
  return dtype == DType::float32 ? 1e6 : for_float64;
}
constexpr double kFloat64LimitInArrays = 1e8;
constexpr double kFloat64LimitAlone = 1e16;

// `dtype` is that of the part.
double load(const std::byte* element, DType dtype, Part part) {
  const int index = part == Part::imaginary ? 1 : 0;
  if (dtype == DType::float64) return reinterpret_cast<const double*>(element)[index];
  if (dtype == DType::float32) return reinterpret_cast<const float*>(element)[index];
  if (dtype == DType::float16) return reinterpret_cast<const Float16*>(element)->widen();
  return reinterpret_cast<const BFloat16*>(element)->widen();
}

std::string_view sign_for(double value, bool always) {
  if (std::signbit(value) && !std::isnan(value)) return "-";
  return always ? "+" : "";
}

std::string_view name_of_special(double value) { return std::isnan(value) ? "nan" : "inf"; }

// A decimal laid out in one notation.
class Digits {
 public:
  Digits(const Decimal& decimal, bool scientific)
      : decimal_(decimal), point_(scientific ? 1 : decimal.exponent + 1) {
    text_.add(decimal.digits);
  }

  int whole_width() const { return std::max(point_, 1); }
  int fraction_width() const { return std::max(decimal_.count - point_, 0); }
  int exponent_width() const {
    return std::abs(decimal_.exponent) < 100 ? kLeastExponentDigits : 3;
  }

  void write_whole(Word& word) const {
    const std::string_view whole = std::string_view(text_).substr(0, split());
    word.add(whole);
    word.repeat('0', whole_width() - std::ssize(whole));
  }

  void write_fraction(Word& word) const {
    word.repeat('0', -point_);
    word.add(std::string_view(text_).substr(split()));
  }

  void write_exponent(int width, Word& word) const {
    Word magnitude;
    magnitude.add(std::abs(decimal_.exponent));
    word.add(decimal_.exponent < 0 ? "e-" : "e+");
    word.repeat('0', width - std::ssize(magnitude));
    word.add(magnitude);
  }

 private:
  size_t split() const { return std::clamp(point_, 0, decimal_.count); }

  Decimal decimal_;
  int point_;  // how many digits precede the point; if negative, how many zeros follow it
  Word text_;
};

// `whole_suffix` follows a whole number in positional notation.
void write_alone(double value, DType dtype, bool always_sign, std::string_view whole_suffix,
                 Word& word) {
  word.add(sign_for(value, always_sign));
  if (!std::isfinite(value)) return word.add(name_of_special(value));

  const double magnitude = std::abs(value);
  const bool scientific = magnitude >= positional_limit(dtype, kFloat64LimitAlone) ||
                          (magnitude > 0 && magnitude < kSmallestPositional);
  const Digits digits(shortest_decimal(magnitude, dtype), scientific);
  digits.write_whole(word);
  if (digits.fraction_width() > 0) {
    word.add(".");
    digits.write_fraction(word);
  } else if (!scientific) {
    word.add(whole_suffix);
  }
  if (scientific) digits.write_exponent(kLeastExponentDigits, word);
}

}  // namespace

FloatFormat::FloatFormat(DType dtype, Part part, ShownElements& elements)
    : dtype_(component_of(dtype)), part_(part), scientific_(needs_exponents(elements)) {
  fit_columns(elements);
}

double FloatFormat::value_of(const std::byte* element) const {
  return load(element, dtype_, part_);
}

std::string_view FloatFormat::sign_of(double value) const {
  return sign_for(value, part_ == Part::imaginary);
}

int FloatFormat::width_after_point() const {
  constexpr int kLetterAndSign = 2;
  return fraction_width_ + (scientific_ ? kLetterAndSign + exponent_width_ : 0);
}

bool FloatFormat::needs_exponents(ShownElements& elements) const {
  double smallest = std::numeric_limits<double>::infinity();
  double largest = 0;
  elements.for_each([&](const std::byte* element) {
    const double magnitude = std::abs(value_of(element));
    if (magnitude == 0 || !std::isfinite(magnitude)) return;
    smallest = std::min(smallest, magnitude);
    largest = std::max(largest, magnitude);
  });
  // NumPy compares and divides in the tensor's own precision.
  return largest >= positional_limit(dtype_, kFloat64LimitInArrays) ||
         smallest < narrow(kSmallestPositional, dtype_) ||
         narrow(largest / smallest, dtype_) > kWidestPositionalRatio;
}

Decimal FloatFormat::capped_decimal(double magnitude) const {
  const Decimal shortest = shortest_decimal(magnitude, dtype_);
  const int most = kMostFractionDigits + 1 + (scientific_ ? 0 : shortest.exponent);
  return shortest.count <= most ? shortest : rounded_decimal(magnitude, most);
}

void FloatFormat::fit_columns(ShownElements& elements) {
  int special_width = 0;
  elements.for_each([&](const std::byte* element) {
    const double value = value_of(element);
    const auto sign_width = static_cast<int>(sign_of(value).size());
    if (!std::isfinite(value)) {
      special_width = std::max<int>(special_width, sign_width + name_of_special(value).size());
      return;
    }
    const Digits digits(capped_decimal(std::abs(value)), scientific_);
    whole_width_ = std::max(whole_width_, sign_width + digits.whole_width());
    fraction_width_ = std::max(fraction_width_, digits.fraction_width());
    exponent_width_ = std::max(exponent_width_, digits.exponent_width());
  });
  whole_width_ = std::max(whole_width_, special_width - 1 - width_after_point());
}

void FloatFormat::write(const std::byte* element, Word& word) const {
  const double value = value_of(element);
  const std::string_view sign = sign_of(value);
  const std::string_view unit = part_ == Part::imaginary ? "j" : "";
  if (!std::isfinite(value)) {
    const std::string_view name = name_of_special(value);
    word.repeat(' ', whole_width_ + 1 + width_after_point() - std::ssize(sign) - std::ssize(name));
    for (const std::string_view text : {sign, name, unit}) word.add(text);
    return;
  }

  // Scientific notation fills its column with real digits; positional notation, with spaces.
  const double magnitude = std::abs(value);
  const Digits digits(scientific_ ? faithful_decimal(magnitude, dtype_, 1 + fraction_width_)
                                  : capped_decimal(magnitude),
                      scientific_);
  const int unfilled = fraction_width_ - digits.fraction_width();
  word.repeat(' ', whole_width_ - std::ssize(sign) - digits.whole_width());
  word.add(sign);
  digits.write_whole(word);
  word.add(".");
  digits.write_fraction(word);
  if (scientific_) {
    word.repeat('0', unfilled);
    digits.write_exponent(exponent_width_, word);
  }
  word.add(unit);
  if (!scientific_) word.repeat(' ', unfilled);
}

void write_float_scalar(DType dtype, const std::byte* element, Word& word) {
  const DType component = component_of(dtype);
  const double real = load(element, component, Part::real);
  if (!is_complex(dtype)) return write_alone(real, component, false, ".0", word);

  const bool shows_real = real != 0 || std::signbit(real);
  if (shows_real) {
    word.add("(");
    write_alone(real, component, false, "", word);
  }
  write_alone(load(element, component, Part::imaginary), component, shows_real, "", word);
  word.add(shows_real ? "j)" : "j");
}

}  // namespace tensor::io
