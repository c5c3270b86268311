#include "core/promotion.h"

#include <array>

namespace tensor {
namespace {

// Whether `wide` holds every value of `narrow`. As in NumPy, float64 is taken to hold int64.
constexpr bool holds(DType wide, DType narrow) {
  if (wide == narrow || narrow == DType::boolean) return true;
  if (kind_of(wide) < kind_of(narrow)) return false;
  const int64_t room = size_of(component_of(wide));
  const int64_t need = size_of(component_of(narrow));
  if (is_inexact(narrow)) return room >= need && !is_half(wide);
  return room > need || (is_inexact(wide) && room == 8);
}

// The first dtype, by kind and then by size, that holds both.
constexpr DType smallest_holder(DType a, DType b) {
  DType best = DType::complex128;
  for (size_t index = 0; index < kDTypes.size(); ++index) {
    const DType candidate = dtype_at(index);
    const bool smaller = kind_of(candidate) != kind_of(best) ? kind_of(candidate) < kind_of(best)
                                                             : size_of(candidate) < size_of(best);
    if (smaller && holds(candidate, a) && holds(candidate, b)) best = candidate;
  }
  return best;
}

constexpr auto kPromotions = [] {
  std::array<std::array<DType, kDTypes.size()>, kDTypes.size()> table;
  for (size_t a = 0; a < kDTypes.size(); ++a) {
    for (size_t b = 0; b < kDTypes.size(); ++b)
      table[a][b] = smallest_holder(dtype_at(a), dtype_at(b));
  }
  return table;
}();

}  // namespace

DType promote(DType a, DType b) { return kPromotions[index_of(a)][index_of(b)]; }

DType promote_with_scalar(DType tensor, DType scalar) {
  if (is_complex(scalar)) {
    return is_inexact(tensor) ? promote(tensor, DType::complex64) : DType::complex128;
  }
  if (is_inexact(scalar)) return is_inexact(tensor) ? tensor : DType::float64;
  return tensor == DType::boolean && is_integer(scalar) ? DType::int64 : tensor;
}

}  // namespace tensor
