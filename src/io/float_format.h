#pragma once

#include <cstddef>
#include <string_view>

#include "core/dtype.h"
#include "io/decimal.h"
#include "io/short_text.h"
#include "io/shown_elements.h"

namespace tensor::io {

// One element as text. The longest is a complex128 on its own, at 51 characters.
using Word = ShortText<64>;

// An imaginary part always has a sign, and ends in "j".
enum class Part : bool { real, imaginary };

// The one notation and width in which a tensor's floats, or one part of its complex numbers, line
// up in columns.
class FloatFormat {
 public:
  FloatFormat(DType dtype, Part part, ShownElements& elements);

  void write(const std::byte* element, Word& word) const;

 private:
  double value_of(const std::byte* element) const;
  bool needs_exponents(ShownElements& elements) const;
  void fit_columns(ShownElements& elements);
  Decimal capped_decimal(double magnitude) const;
  std::string_view sign_of(double value) const;
  int width_after_point() const;

  DType dtype_;  // of the part
  Part part_;
  bool scientific_;
  int whole_width_ = 0;  // with the sign
  int fraction_width_ = 0;
  int exponent_width_ = 0;
};

// A float or complex number outside any array, with all the digits that it needs.
void write_float_scalar(DType dtype, const std::byte* element, Word& word);

}  // namespace tensor::io
