#include "fusion/constant.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "kernels/scalar/arithmetic.h"
#include "kernels/scalar/wide.h"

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

using Whole = __int128_t;

// Leaves room for the rounding of an estimate below the end of Whole's range.
constexpr double kLargestExact = 0x1p126;
constexpr int kLastBit = 127;

template <class T>
T value_as(Isa isa, const Constant& x) {
  T value{};
  std::memcpy(&value, x.as(isa, dtype_of<T>()).bytes.data(), sizeof(value));
  return value;
}

Whole whole_of(Isa isa, const Constant& x) {
  if (x.whole) return *x.whole;
  return x.dtype == DType::uint64 ? Whole{value_as<uint64_t>(isa, x)} : value_as<int64_t>(isa, x);
}

Constant number_of(Whole value) {
  if (INT64_MIN <= value && value <= UINT64_MAX) {
    const auto bits = static_cast<uint64_t>(value);
    return {value <= INT64_MAX ? DType::int64 : DType::uint64, &bits, true};
  }
  const auto rounded = static_cast<double>(value);
  Constant number(DType::float64, &rounded, true);
  number.whole = value;
  return number;
}

// Of whole numbers. Twice the digits make 10 ** -30 equal to 1e-30.
double rounded_power(double base, double exponent) {
  if (base == 0) return exponent < 0 ? std::numeric_limits<double>::infinity() : exponent == 0;
  const bool is_odd = scalar::fmod(exponent, 2) != 0;
  // Only 1 has a higher power within the range.
  const int times = static_cast<int>(std::min(std::abs(exponent), 1100.0));
  const int binade = std::ilogb(base);
  const scalar::Wide factor{scalar::ldexp(std::abs(base), -binade), 0};
  scalar::Wide power{1, 0};
  int64_t doublings = int64_t{times} * binade;
  for (int i = 0; i < times; ++i) {
    power = wide_product(power, factor);
    if (power.head < 2) continue;
    power = {power.head / 2, power.tail / 2};
    ++doublings;
  }
  if (exponent < 0) power = wide_quotient(1, power);
  const double size = scalar::ldexp(power.head + power.tail, exponent < 0 ? -doublings : doublings);
  return base < 0 && is_odd ? -size : size;
}

// Roughly the answer of an operator whose answer can outgrow its operands.
double estimate(int32_t op, double a, double b) {
  if (op == TSR_ADD) return a + b;
  if (op == TSR_SUBTRACT) return a - b;
  if (op == TSR_MULTIPLY) return a * b;
  if (op == TSR_POW) return rounded_power(a, b);
  return op == TSR_BITWISE_LEFT_SHIFT && a != 0 ? a * rounded_power(2, b) : 0;
}

// Unsigned, since the last square may wrap, though it is never used.
Whole power_of(__uint128_t base, Whole exponent) {
  __uint128_t power = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) power *= base;
  }
  return static_cast<Whole>(power);
}

Whole floor_quotient(Whole a, Whole b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

// For the operators that give integers. Zero divisors and odd shifts give what the kernels do.
std::optional<Whole> exactly(int32_t op, Whole a, Whole b) {
  const bool shifts_all = b < 0 || b > kLastBit;
  switch (op) {
    case TSR_POSITIVE:
      return a;
    case TSR_NEGATIVE:
      return -a;
    case TSR_BITWISE_INVERT:
      return ~a;
    case TSR_ADD:
      return a + b;
    case TSR_SUBTRACT:
      return a - b;
    case TSR_MULTIPLY:
      return a * b;
    case TSR_FLOOR_DIVIDE:
      return b == 0 ? 0 : floor_quotient(a, b);
    case TSR_REMAINDER:
      return b == 0 ? 0 : a - floor_quotient(a, b) * b;
    case TSR_POW:
      return power_of(a, b);
    case TSR_BITWISE_AND:
      return a & b;
    case TSR_BITWISE_OR:
      return a | b;
    case TSR_BITWISE_XOR:
      return a ^ b;
    case TSR_BITWISE_LEFT_SHIFT:
      return shifts_all ? 0 : a << b;
    case TSR_BITWISE_RIGHT_SHIFT:
      return a >> (shifts_all ? kLastBit : b);
    default:
      return std::nullopt;
  }
}

// Between truth values these stay logical, ~ too, though Python's gives -1 or -2.
bool is_logical(int32_t op) {
  return op == TSR_BITWISE_AND || op == TSR_BITWISE_OR || op == TSR_BITWISE_XOR ||
         op == TSR_BITWISE_INVERT;
}

// Python's integers never wrap and take negative powers. Where Whole cannot follow, float64 does.
std::optional<Constant> fold_integers(Isa isa, int32_t op, const Constant& a, const Constant& b) {
  const auto is_whole = [](const Constant& x) { return x.whole || !is_inexact(x.dtype); };
  if (!is_whole(a) || !is_whole(b)) return std::nullopt;
  if (a.dtype == DType::boolean && b.dtype == DType::boolean && is_logical(op)) return std::nullopt;
  const auto last = value_as<double>(isa, b);
  const double rough = estimate(op, value_as<double>(isa, a), last);
  if (std::abs(rough) >= kLargestExact || (op == TSR_POW && last < 0)) {
    return Constant(DType::float64, &rough, true);
  }
  const std::optional<Whole> answer = exactly(op, whole_of(isa, a), whole_of(isa, b));
  return answer ? std::optional(number_of(*answer)) : std::nullopt;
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
      return resolve_clip(
          isa, operands[0],
          (term.code & Term::kNoLow) != 0 ? std::nullopt : std::optional(operands[1]),
          (term.code & Term::kNoHigh) != 0 ? std::nullopt : std::optional(operands.back()));
  }
}

Constant fold(Isa isa, const Term& term, std::span<const Constant> operands) {
  const bool stays_number =
      term.is_operator &&
      std::all_of(operands.begin(), operands.end(), [](const Constant& x) { return x.is_number; });
  if (stays_number) {
    if (const auto exact = fold_integers(isa, term.code, operands.front(), operands.back())) {
      return *exact;
    }
  }
  Constant answer = compute(isa, term, operands);
  answer.is_number = stays_number;
  return answer;
}

}  // namespace tensor::fusion
