#include "ops/number.h"

#include <cstring>
#include <type_traits>
#include <utility>

#include "base/error.h"
#include "core/promotion.h"
#include "kernels/map.h"

namespace tensor {
namespace {

template <class Int>
void require_fits(Int value, DType dtype) {
  const bool fits = visit(dtype, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) return std::in_range<T>(value);
    return true;
  });
  if (!fits) fail(TSR_OUT_OF_RANGE, "scalar ", value, " does not fit in ", dtype);
}

}  // namespace

void convert_scalar(Isa isa, Scalar scalar, DType dtype, std::byte* converted) {
  visit(scalar.dtype, [&]<class T>(T value) {
    std::memcpy(&value, scalar.value, sizeof(value));
    if constexpr (std::is_integral_v<T>) require_fits(value, dtype);
    const auto* source = reinterpret_cast<const std::byte*>(&value);
    kernels::cast_kernel(isa, scalar.dtype, dtype)(&source, converted, 1);
  });
}

void require_assignable(const Tensor& values, DType result) {
  if (values.is_number() && is_integer(values.dtype) && is_integer(result)) return;
  require_castable(values.dtype, result);
}

}  // namespace tensor
