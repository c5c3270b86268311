#pragma once

// What each operator and name in an expression stands for.

#include <optional>
#include <string_view>

#include "fusion/expression.h"

namespace tensor::fusion {

// Python's, from the loosest.
enum class Precedence : uint8_t {
  bracket,
  comparison,
  bitwise_or,
  bitwise_xor,
  bitwise_and,
  shift,
  sum,
  product,
  prefix,
  power,
};

struct Operator {
  Term term;
  Precedence precedence;
};

std::optional<Operator> prefix_operator(std::string_view symbol);
std::optional<Operator> infix_operator(std::string_view symbol);
std::optional<Term> function_named(std::string_view name);
std::optional<Term> constant_named(std::string_view name);
std::optional<tsr_reduce_op> reduction_named(std::string_view name);

// For the end of an error: what to write instead of another language's word or symbol, or "".
const char* advice_on(std::string_view text);

}  // namespace tensor::fusion
