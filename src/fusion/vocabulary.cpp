#include "fusion/vocabulary.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "fusion/lexer.h"
#include "kernels/operations.h"

namespace tensor::fusion {
namespace {

using Kind = Term::Kind;

struct Word {
  std::string_view name;
  int32_t code;
  Precedence precedence = Precedence::prefix;
};

constexpr auto kPrefixes =
    std::to_array<Word>({{"-", TSR_NEGATIVE}, {"+", TSR_POSITIVE}, {"~", TSR_BITWISE_INVERT}});

constexpr auto kInfixes = std::to_array<Word>({
    {"==", TSR_EQUAL, Precedence::comparison},
    {"!=", TSR_NOT_EQUAL, Precedence::comparison},
    {"<", TSR_LESS, Precedence::comparison},
    {"<=", TSR_LESS_EQUAL, Precedence::comparison},
    {">", TSR_GREATER, Precedence::comparison},
    {">=", TSR_GREATER_EQUAL, Precedence::comparison},
    {"|", TSR_BITWISE_OR, Precedence::bitwise_or},
    {"^", TSR_BITWISE_XOR, Precedence::bitwise_xor},
    {"&", TSR_BITWISE_AND, Precedence::bitwise_and},
    {"<<", TSR_BITWISE_LEFT_SHIFT, Precedence::shift},
    {">>", TSR_BITWISE_RIGHT_SHIFT, Precedence::shift},
    {"+", TSR_ADD, Precedence::sum},
    {"-", TSR_SUBTRACT, Precedence::sum},
    {"*", TSR_MULTIPLY, Precedence::product},
    {"/", TSR_DIVIDE, Precedence::product},
    {"//", TSR_FLOOR_DIVIDE, Precedence::product},
    {"%", TSR_REMAINDER, Precedence::product},
    {"**", TSR_POW, Precedence::power},
});

// NumPy's and SciPy's other names for the operations.
constexpr auto kSynonyms = std::to_array<Word>({
    {"absolute", TSR_ABS},
    {"arccos", TSR_ACOS},
    {"arccosh", TSR_ACOSH},
    {"arcsin", TSR_ASIN},
    {"arcsinh", TSR_ASINH},
    {"arctan", TSR_ATAN},
    {"arctan2", TSR_ATAN2},
    {"arctanh", TSR_ATANH},
    {"bitwise_not", TSR_BITWISE_INVERT},
    {"conjugate", TSR_CONJ},
    {"expit", TSR_SIGMOID},
    {"invert", TSR_BITWISE_INVERT},
    {"left_shift", TSR_BITWISE_LEFT_SHIFT},
    {"mod", TSR_REMAINDER},
    {"power", TSR_POW},
    {"right_shift", TSR_BITWISE_RIGHT_SHIFT},
    {"true_divide", TSR_DIVIDE},
});

constexpr auto kReductions = std::to_array<Word>({
    {"sum", TSR_SUM},
    {"prod", TSR_PROD},
    {"mean", TSR_MEAN},
    {"max", TSR_MAX},
    {"min", TSR_MIN},
    {"any", TSR_ANY},
    {"all", TSR_ALL},
    {"count_nonzero", TSR_COUNT_NONZERO},
});

const Word* find(std::span<const Word> words, std::string_view name) {
  const auto found =
      std::find_if(words.begin(), words.end(), [&](const Word& word) { return word.name == name; });
  return found != words.end() ? &*found : nullptr;
}

std::optional<Operator> operator_in(std::span<const Word> words, Kind kind,
                                    std::string_view symbol) {
  const Word* word = find(words, symbol);
  if (word == nullptr) return std::nullopt;
  return Operator{{.kind = kind, .is_operator = true, .code = word->code}, word->precedence};
}

}  // namespace

std::optional<Operator> prefix_operator(std::string_view symbol) {
  return operator_in(kPrefixes, Kind::unary, symbol);
}

std::optional<Operator> infix_operator(std::string_view symbol) {
  return operator_in(kInfixes, Kind::binary, symbol);
}

std::optional<Term> function_named(std::string_view name) {
  if (name == "where") return Term{Kind::where};
  if (name == "clip") return Term{Kind::clip};
  if (name == "real") return Term{Kind::real};
  if (name == "imag") return Term{Kind::imag};
  for (size_t dtype = 0; dtype < kDTypes.size(); ++dtype) {
    if (name == kDTypes[dtype].name)
      return Term{.kind = Kind::cast, .code = static_cast<int32_t>(dtype_at(dtype))};
  }
  const Word* synonym = find(kSynonyms, name);
  for (const kernels::Operation& operation : kernels::kOperations) {
    if (synonym != nullptr ? operation.code != synonym->code : operation.name != name) continue;
    return Term{.kind = operation.inputs == 1 ? Kind::unary : Kind::binary, .code = operation.code};
  }
  return std::nullopt;
}

std::optional<Term> constant_named(std::string_view name) {
  if (name == "True" || name == "False") {
    return Term{.kind = Kind::number, .code = TSR_BOOL, .number = {name == "True" ? 1U : 0U}};
  }
  if (name == "pi") return real_number(std::numbers::pi);
  if (name == "e") return real_number(std::numbers::e);
  if (name == "inf") return real_number(std::numeric_limits<double>::infinity());
  if (name == "nan") return real_number(std::numeric_limits<double>::quiet_NaN());
  return std::nullopt;
}

std::optional<tsr_reduce_op> reduction_named(std::string_view name) {
  const Word* word = find(kReductions, name);
  return word != nullptr ? std::optional(word->code) : std::nullopt;
}

const char* advice_on(std::string_view text) {
  if (text == "and" || text == "or" || text == "&&" || text == "||") {
    return "; use & or |, with brackets around comparisons";
  }
  if (text == "not" || text == "!") return "; use ~ or logical_not";
  if (text == "if" || text == "?") return "; use where(condition, a, b)";
  return text == "." ? "; there are no methods, so write real(z), sum(x) or float32(x)" : "";
}

}  // namespace tensor::fusion
