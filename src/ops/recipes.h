#pragma once

// Which kernels and dtypes an elementwise operation uses, by NumPy 2's rules. The answer's dtype is
// the recipe's `rounds_to`. These refuse unknown operations and dtypes that have no kernel.

#include <tensor.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>

#include "core/tensor.h"
#include "iter/map.h"

namespace tensor {

MapRecipe unary_recipe(Isa isa, tsr_unary_op op, DType x);
MapRecipe binary_recipe(Isa isa, tsr_binary_op op, DType a, DType b);

// A tensor of `dtype` or, if `number` is not null, that value of `dtype` as a weak scalar.
struct MapOperand {
  DType dtype;
  const void* number = nullptr;

  bool is_number() const { return number != nullptr; }
};

inline MapOperand operand_of(const Tensor& x) {
  return {x.dtype, x.is_number() ? x.data : nullptr};
}

// A recipe for operands that may be numbers, and those numbers as its kernels take them.
struct ResolvedMap {
  // Has the recipe made in place and clears nothing, which small calls would notice.
  explicit ResolvedMap(const std::invocable auto& make_recipe) : recipe(make_recipe()) {}

  MapRecipe recipe;
  alignas(
      double) std::array<std::array<std::byte, kLargestElement>, kernels::kMaxMapInputs> numbers;

  // Of rank 0 and dtype `recipe.takes_at(input)`. It lasts as long as this object.
  View number(size_t input) const {
    return {const_cast<std::byte*>(numbers[input].data()), recipe.takes_at(input), {}, {}};
  }
  View input(size_t input, const Tensor& x) const {
    return x.is_number() ? number(input) : View(x);
  }
};

// An integer number that does not fit is TSR_OUT_OF_RANGE, except in a comparison and as a bound
// that clips nothing.
ResolvedMap resolve_unary(Isa isa, tsr_unary_op op, MapOperand x);
ResolvedMap resolve_binary(Isa isa, tsr_binary_op op, MapOperand a, MapOperand b);
ResolvedMap resolve_where(Isa isa, MapOperand condition, MapOperand a, MapOperand b);

// The recipe's inputs are x and then the bounds that are present.
ResolvedMap resolve_clip(Isa isa, MapOperand x, std::optional<MapOperand> low,
                         std::optional<MapOperand> high);

}  // namespace tensor
