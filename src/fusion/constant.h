#pragma once

// The terms that are the same for every element, which a run works out once.

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "base/isa.h"
#include "fusion/expression.h"
#include "ops/recipes.h"

namespace tensor::fusion {

struct Constant {
  Constant() = default;
  Constant(DType type, const void* value, bool weak);

  Constant as(Isa isa, DType wanted) const;
  MapOperand operand() const { return {dtype, is_number ? bytes.data() : nullptr}; }

  alignas(double) std::array<std::byte, kLargestElement> bytes{};
  DType dtype = DType::boolean;
  bool is_number = false;
  // The exact value of an integer that only float64 holds, which operators go on from.
  std::optional<__int128_t> whole;
};

// The kernels for a unary, binary, where or clip term.
ResolvedMap resolve(Isa isa, const Term& term, std::span<const MapOperand> operands);

// The value of such a term.
Constant fold(Isa isa, const Term& term, std::span<const Constant> operands);

}  // namespace tensor::fusion
