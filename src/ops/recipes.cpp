#include "ops/recipes.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "base/error.h"
#include "base/machine.h"
#include "core/promotion.h"
#include "iter/transfer.h"
#include "kernels/operations.h"
#include "ops/number.h"

namespace tensor {
namespace {

using kernels::kOperations;
using kernels::Operation;
using kernels::Typing;

// Each constant's row of kOperations, counted from 1.
constexpr auto kRows = [] {
  std::array<uint8_t, kernels::kOperationCodes> rows{};
  for (size_t row = 0; row < kOperations.size(); ++row) rows[kOperations[row].code] = row + 1;
  return rows;
}();

const Operation& operation_of(int32_t op, int inputs) {
  const size_t row = static_cast<size_t>(op) < kRows.size() ? kRows[op] : 0;
  if (row == 0 || kOperations[row - 1].inputs != inputs) {
    fail(TSR_INVALID_ARGUMENT, "unknown ", inputs == 1 ? "unary" : "binary", " operation ", op);
  }
  return kOperations[row - 1];
}

// The dtype that NumPy casts the operands to.
[[gnu::always_inline]] inline DType operand_dtype(Typing typing, DType a, DType b) {
  const DType common = a == b ? a : promote(a, b);
  if (typing == Typing::logical) return DType::boolean;
  if (is_inexact(common)) return common;
  const bool is_bool = common == DType::boolean;
  if (typing == Typing::quotient || (typing == Typing::phase && is_bool)) return DType::float64;
  if (typing == Typing::floating || typing == Typing::phase) {
    // One at a time: float16 holds int8 and uint8, though not their common int16.
    return promote(promote(a, DType::float16), b);
  }
  if (is_bool && typing == Typing::numeric) return DType::int8;
  return is_bool && typing == Typing::rounding ? DType::float16 : common;
}

DType answer_dtype(Typing typing, DType operands) {
  if (typing == Typing::predicate || typing == Typing::comparison) return DType::boolean;
  return typing == Typing::magnitude || typing == Typing::phase ? component_of(operands) : operands;
}

void require_no_negative_exponent(Isa isa, const View& exponents) {
  if (kind_of(exponents.dtype) != Kind::signed_integer) return;
  const Layout stored = stored_part(exponents);
  for_each_chunk<int64_t>(
      isa, stored, {0, View(stored).size()}, [](std::span<const int64_t> chunk) {
        const auto negative = std::ranges::find_if(chunk, [](int64_t value) { return value < 0; });
        if (negative == chunk.end()) return;
        fail(TSR_INVALID_ARGUMENT, "integers cannot be raised to the negative power ", *negative,
             "; cast the base to a float dtype");
      });
}

[[noreturn, gnu::cold, gnu::noinline]] void refuse_dtypes(const Operation& operation, DType a,
                                                          DType b) {
  if (a == b) fail(TSR_UNSUPPORTED_DTYPE, operation.name, " is not defined for ", a);
  fail(TSR_UNSUPPORTED_DTYPE, operation.name, " is not defined for ", promote(a, b),
       ", the common dtype of ", a, " and ", b);
}

// Recipes are built where they will stay: copying a fresh one stalls a small call by a fifth.
template <auto kFind>
MapRecipe make_recipe(Isa isa, const Operation& operation, DType a, DType b) {
  const DType operands = operand_dtype(operation.typing, a, b);
  const DType answer = answer_dtype(operation.typing, operands);
  const bool widens = is_half(operands) && kFind(isa, operation.code, operands)[0] == nullptr;
  const DType takes = widens ? DType::float32 : operands;
  const bool has_check = operation.code == TSR_POW && kind_of(takes) == Kind::signed_integer;
  MapRecipe recipe{kFind(isa, operation.code, takes),
                   takes,
                   widens ? computed_as(answer) : answer,
                   answer,
                   operation.cost * kNanosecondsPerByte,
                   takes,
                   has_check ? require_no_negative_exponent : nullptr,
                   operation.code};
  if (recipe.kernels[0] == nullptr) refuse_dtypes(operation, a, b);
  return recipe;
}

MapRecipe mixed_comparison(Isa isa, tsr_binary_op op, bool signed_first) {
  const DType first = signed_first ? DType::int64 : DType::uint64;
  return {kernels::mixed_comparison_kernels(isa, op, first),
          signed_first ? DType::uint64 : DType::int64,
          DType::boolean,
          DType::boolean,
          kNanosecondsPerByte,
          first};
}

// If x is a number, rounds it to `dtype` and stores it as the kernels take it.
inline void settle(Isa isa, ResolvedMap& map, size_t input, MapOperand x, DType dtype) {
  if (x.number == nullptr) return;
  std::byte* const number = map.numbers[input].data();
  convert_scalar(isa, {x.dtype, x.number}, dtype, number);
  const DType taken = map.recipe.takes_at(input);
  if (taken != dtype) convert_scalar(isa, {dtype, number}, taken, number);
}

enum class Fit : uint8_t { below, within, above };

// Only an integer number can lie outside a dtype, and only outside an integer one.
[[gnu::noinline]] Fit fit_of(MapOperand x, DType dtype) {
  if (x.number == nullptr || !is_integer(x.dtype) || !is_integer(dtype)) return Fit::within;
  return visit(x.dtype, [&]<class T>(T value) {
    if constexpr (std::is_integral_v<T>) {
      std::memcpy(&value, x.number, sizeof(value));
      const bool is_signed = kind_of(dtype) == Kind::signed_integer;
      const uint64_t highest = ~uint64_t{0} >> (64 - 8 * size_of(dtype) + (is_signed ? 1 : 0));
      if (std::cmp_greater(value, highest)) return Fit::above;
      if (std::cmp_less(value, is_signed ? static_cast<int64_t>(~highest) : 0)) return Fit::below;
    }
    return Fit::within;
  });
}

// A bound that lies beyond the dtype on its own `side` becomes the dtype's last value there.
void settle_bound(Isa isa, ResolvedMap& map, size_t input, MapOperand bound, Fit side) {
  const DType dtype = map.recipe.rounds_to;
  if (fit_of(bound, dtype) != side) return settle(isa, map, input, bound, dtype);
  // Casts from floats saturate.
  const double edge = std::numeric_limits<double>::infinity() * (side == Fit::below ? -1 : 1);
  settle(isa, map, input, {DType::float64, &edge}, dtype);
}

// Whether a number would become infinite in a float dtype, or lose digits to underflow. With
// `only_all`, it must lose all of them.
bool leaves_range(Isa isa, MapOperand x, DType dtype, bool only_all) {
  std::array<double, 2> parts{};
  if (x.dtype == DType::float64) {
    std::memcpy(parts.data(), x.number, sizeof(double));
  } else if (is_inexact(x.dtype) || dtype == DType::float16) {
    convert_scalar(isa, {x.dtype, x.number}, DType::complex128,
                   reinterpret_cast<std::byte*>(parts.data()));
  }
  const double size = std::max(std::abs(parts[0]), std::abs(parts[1]));
  const bool is_float16 = dtype == DType::float16;
  // Both bounds lie a little within the range, and bfloat16 has nearly that of float32.
  if (size == 0 ||
      (size >= (is_float16 ? 0x1p-14 : 0x1p-126) && size <= (is_float16 ? 0x1p15 : 0x1p127)))
    return false;
  alignas(double) std::array<std::byte, kLargestElement> rounded{};
  convert_scalar(isa, {x.dtype, x.number}, dtype, rounded.data());
  convert_scalar(isa, {dtype, rounded.data()}, DType::complex128,
                 reinterpret_cast<std::byte*>(parts.data()));
  const double kept = std::max(std::abs(parts[0]), std::abs(parts[1]));
  return std::isfinite(size) &&
         (std::isinf(kept) || kept == 0 || (!only_all && size < 1 && kept != size));
}

// The dtype to compute in beside a number: `dtype`, or the next wider ones until it is in range.
DType dtype_holding(Isa isa, MapOperand number, DType dtype, bool is_comparison) {
  while (component_of(dtype) != DType::float64 && leaves_range(isa, number, dtype, is_comparison)) {
    dtype = promote(dtype, is_half(dtype) ? DType::float32 : DType::float64);
  }
  return dtype;
}

MapRecipe clip_recipe(Isa isa, DType dtype, bool has_low, bool has_high) {
  if (has_low != has_high) {
    return binary_recipe(isa, has_low ? TSR_MAXIMUM : TSR_MINIMUM, dtype, dtype);
  }
  const DType takes = computed_as(dtype);
  return {has_low ? kernels::clip_kernels(isa, takes)
                  : kernels::MapKernels{kernels::cast_kernel(isa, takes, takes)},
          takes, takes, dtype, kNanosecondsPerByte};
}

}  // namespace

MapRecipe unary_recipe(Isa isa, tsr_unary_op op, DType x) {
  return make_recipe<kernels::unary_kernels>(isa, operation_of(op, 1), x, x);
}

MapRecipe binary_recipe(Isa isa, tsr_binary_op op, DType a, DType b) {
  const Operation& operation = operation_of(op, 2);
  if (operation.typing == Typing::comparison && is_integer(a) && is_integer(b) &&
      is_inexact(promote(a, b))) {
    return mixed_comparison(isa, op, b == DType::uint64);
  }
  return make_recipe<kernels::binary_kernels>(isa, operation, a, b);
}

ResolvedMap resolve_unary(Isa isa, tsr_unary_op op, MapOperand x) {
  const DType common =
      fit_of(x, DType::int64) == Fit::within ? result_type(std::array{&x}) : x.dtype;
  ResolvedMap map([&] { return unary_recipe(isa, op, common); });
  settle(isa, map, 0, x, operand_dtype(operation_of(op, 1).typing, common, common));
  return map;
}

// Flattened, since this is most of what a small call with a number costs.
[[gnu::flatten]] ResolvedMap resolve_binary(Isa isa, tsr_binary_op op, MapOperand a, MapOperand b) {
  const Typing typing = operation_of(op, 2).typing;
  const DType common = result_type(std::array{&a, &b});
  const DType narrow = operand_dtype(typing, common, common);
  // A float16 tensor over 100000 is computed in float32 and rounded, not divided by infinity.
  const bool may_widen =
      is_inexact(narrow) && a.is_number() != b.is_number() && op != TSR_NEXTAFTER;
  const DType settled =
      may_widen ? dtype_holding(isa, a.is_number() ? a : b, narrow, typing == Typing::comparison)
                : narrow;
  // An integer that does not fit is compared as it is, in a dtype that holds both sides.
  const auto dtype_of = [&](MapOperand x) {
    const bool keeps_dtype =
        x.number == nullptr || (typing == Typing::comparison && fit_of(x, common) != Fit::within);
    return keeps_dtype ? x.dtype : settled;
  };
  const DType left = dtype_of(a);
  const DType right = dtype_of(b);
  ResolvedMap map([&] { return binary_recipe(isa, op, left, right); });
  if (settled != narrow) map.recipe.rounds_to = answer_dtype(typing, narrow);
  settle(isa, map, 0, a, left);
  settle(isa, map, 1, b, right);
  return map;
}

ResolvedMap resolve_where(Isa isa, MapOperand condition, MapOperand a, MapOperand b) {
  const DType dtype = result_type(std::array{&a, &b});
  ResolvedMap map([&] {
    return MapRecipe{kernels::where_kernels(isa, dtype),
                     dtype,
                     dtype,
                     dtype,
                     kNanosecondsPerByte,
                     DType::boolean};
  });
  settle(isa, map, 0, condition, DType::boolean);
  settle(isa, map, 1, a, dtype);
  settle(isa, map, 2, b, dtype);
  return map;
}

ResolvedMap resolve_clip(Isa isa, MapOperand x, std::optional<MapOperand> low,
                         std::optional<MapOperand> high) {
  const DType dtype = result_type(std::array{&x, low ? &*low : &x, high ? &*high : &x});
  ResolvedMap map([&] { return clip_recipe(isa, dtype, low.has_value(), high.has_value()); });
  settle(isa, map, 0, x, dtype);
  if (low) settle_bound(isa, map, 1, *low, Fit::below);
  if (high) settle_bound(isa, map, low ? 2 : 1, *high, Fit::above);
  return map;
}

}  // namespace tensor
