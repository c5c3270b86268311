#include "core/promotion.h"

#include <sstream>

#include "support/calls.h"

using namespace tensor;

namespace {

// numpy.result_type for each pair of the dtypes in the first row.
constexpr const char* kNumPy =
    "b1  i1  i2  i4  i8  u1  u2  u4  u8  f2  f4  f8  c8  c16 "
    "i1  i1  i2  i4  i8  i2  i4  i8  f8  f2  f4  f8  c8  c16 "
    "i2  i2  i2  i4  i8  i2  i4  i8  f8  f4  f4  f8  c8  c16 "
    "i4  i4  i4  i4  i8  i4  i4  i8  f8  f8  f8  f8  c16 c16 "
    "i8  i8  i8  i8  i8  i8  i8  i8  f8  f8  f8  f8  c16 c16 "
    "u1  i2  i2  i4  i8  u1  u2  u4  u8  f2  f4  f8  c8  c16 "
    "u2  i4  i4  i4  i8  u2  u2  u4  u8  f4  f4  f8  c8  c16 "
    "u4  i8  i8  i8  i8  u4  u4  u4  u8  f8  f8  f8  c16 c16 "
    "u8  f8  f8  f8  f8  u8  u8  u8  u8  f8  f8  f8  c16 c16 "
    "f2  f2  f4  f8  f8  f2  f4  f8  f8  f2  f4  f8  c8  c16 "
    "f4  f4  f4  f8  f8  f4  f4  f8  f8  f4  f4  f8  c8  c16 "
    "f8  f8  f8  f8  f8  f8  f8  f8  f8  f8  f8  f8  c16 c16 "
    "c8  c8  c8  c16 c16 c8  c8  c16 c16 c8  c8  c16 c8  c16 "
    "c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 ";

std::string code_of(DType dtype) {
  return "buifc"[static_cast<size_t>(kind_of(dtype))] + std::to_string(size_of(dtype));
}

}  // namespace

Test(promotion, agrees_with_numpy) {
  std::istringstream table(kNumPy);
  for (size_t a = 0; a < kDTypes.size(); ++a) {
    for (size_t b = 0; b < kDTypes.size(); ++b) {
      if (dtype_at(a) == DType::bfloat16 || dtype_at(b) == DType::bfloat16) continue;
      std::string expected;
      table >> expected;
      cr_assert(code_of(promote(dtype_at(a), dtype_at(b))) == expected, "%s with %s",
                kDTypes[a].name, kDTypes[b].name);
    }
  }
}

Test(promotion, bfloat16_promotes_as_float16_does) {
  for (size_t index = 0; index < kDTypes.size(); ++index) {
    const DType other = dtype_at(index);
    if (is_half(other)) continue;
    const DType with_float16 = promote(DType::float16, other);
    cr_assert(promote(DType::bfloat16, other) ==
              (is_half(with_float16) ? DType::bfloat16 : with_float16));
    cr_assert(promote(other, DType::int8) != DType::bfloat16);
  }
  cr_assert(promote(DType::float16, DType::bfloat16) == DType::float32);
  cr_assert(promote(DType::bfloat16, DType::bfloat16) == DType::bfloat16);
}
