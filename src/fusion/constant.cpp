#include "fusion/constant.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tensor::fusion {
namespace {

Constant compute(Isa isa, const Term& term, std::span<const Constant> operands) {
  SmallVector<MapOperand, kernels::kMaxMapInputs> kinds;
  for (const Constant& operand : operands) kinds.push_back(operand.operand());
  const ResolvedMap map = resolve(isa, term, kinds);

  std::array<Constant, kernels::kMaxMapInputs> taken;
  std::array<const std::byte*, kernels::kMaxMapInputs> inputs{};
  for (size_t i = 0; i < operands.size(); ++i) {
    const DType dtype = map.recipe.takes_at(i);
    taken[i] = operands[i].is_number ? Constant(dtype, map.number(i).data, false)
                                     : operands[i].as(isa, dtype);
    inputs[i] = taken[i].bytes.data();
  }
  if (map.recipe.check != nullptr) {
    Constant& last = taken[operands.size() - 1];
    map.recipe.check(isa, {last.bytes.data(), last.dtype, {}, {}});
  }
  Constant answer;
  answer.dtype = map.recipe.gives;
  map.recipe.kernels[0](inputs.data(), answer.bytes.data(), 1);
  return answer.as(isa, map.recipe.rounds_to);
}

double as_double(Isa isa, const Constant& x) {
  double value = 0;
  std::memcpy(&value, x.as(isa, DType::float64).bytes.data(), sizeof(value));
  return value;
}

// Python's integers never wrap and take negative powers. Where int64 cannot follow, float64 does.
std::optional<Constant> beyond_integers(Isa isa, const Term& term,
                                        std::span<const Constant> operands) {
  const auto is_whole = [](const Constant& x) { return !is_inexact(x.dtype); };
  if (!std::all_of(operands.begin(), operands.end(), is_whole)) return std::nullopt;
  const double a = as_double(isa, operands.front());
  const double b = as_double(isa, operands.back());
  double answer = 0;
  if (term.code == TSR_NEGATIVE) answer = -a;
  if (term.code == TSR_ADD) answer = a + b;
  if (term.code == TSR_SUBTRACT) answer = a - b;
  if (term.code == TSR_MULTIPLY) answer = a * b;
  if (term.code == TSR_POW) answer = std::pow(a, b);
  if (term.code == TSR_BITWISE_LEFT_SHIFT) answer = a * std::exp2(b);
  const bool is_beyond = std::abs(answer) >= 0x1p63 || (term.code == TSR_POW && b < 0);
  return is_beyond ? std::optional(Constant(DType::float64, &answer, true)) : std::nullopt;
}

}  // namespace

Constant::Constant(DType type, const void* value, bool weak) : dtype(type), is_number(weak) {
  std::memcpy(bytes.data(), value, size_of(type));
}

Constant Constant::as(Isa isa, DType wanted) const {
  Constant converted;
  converted.dtype = wanted;
  const std::byte* source = bytes.data();
  kernels::cast_kernel(isa, dtype, wanted)(&source, converted.bytes.data(), 1);
  return converted;
}

ResolvedMap resolve(Isa isa, const Term& term, std::span<const MapOperand> operands) {
  switch (term.kind) {
    case Term::Kind::unary:
      return resolve_unary(isa, term.code, operands[0]);
    case Term::Kind::binary:
      return resolve_binary(isa, term.code, operands[0], operands[1]);
    case Term::Kind::where:
      return resolve_where(isa, operands[0], operands[1], operands[2]);
    default:
      return resolve_clip(isa, operands[0], operands[1], operands[2]);
  }
}

Constant fold(Isa isa, const Term& term, std::span<const Constant> operands) {
  const bool stays_number =
      term.is_operator &&
      std::all_of(operands.begin(), operands.end(), [](const Constant& x) { return x.is_number; });
  if (stays_number) {
    if (const auto wide = beyond_integers(isa, term, operands)) return *wide;
  }
  Constant answer = compute(isa, term, operands);
  answer.is_number = stays_number;
  return answer;
}

}  // namespace tensor::fusion
