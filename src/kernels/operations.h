#pragma once

#include <tensor.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tensor::kernels {

// How an operation gets from its operands' common dtype to the dtype of its answer.
enum class Typing : uint8_t {
  same,
  numeric,     // bool becomes int8
  floating,    // bool and integers become the smallest float that holds them
  quotient,    // bool and integers become float64
  rounding,    // bool becomes float16
  magnitude,   // complex operands give real answers
  phase,       // both floating and magnitude, but bool becomes float64
  predicate,   // answers are bool
  comparison,  // a predicate that is exact for any two integers
  logical,     // operands become bool
};

// One row for each elementwise operation: its constant, NumPy's name, its functor, how many inputs
// it has, its typing, and its rough cost as a multiple of an addition's, which decides when threads
// pay. Each family's kernels are in the file of its name under elementwise/.
// clang-format off
#define TENSOR_ARITHMETIC_OPS(ROW)                                                      \
  ROW(TSR_NEGATIVE,            "negative",            Negative,     1, same,       1)   \
  ROW(TSR_POSITIVE,            "positive",            Positive,     1, same,       1)   \
  ROW(TSR_ABS,                 "abs",                 Abs,          1, magnitude,  1)   \
  ROW(TSR_SQRT,                "sqrt",                Sqrt,         1, floating,   3)   \
  ROW(TSR_CONJ,                "conj",                Conj,         1, numeric,    1)   \
  ROW(TSR_SQUARE,              "square",              Square,       1, numeric,    1)   \
  ROW(TSR_ADD,                 "add",                 Add,          2, same,       1)   \
  ROW(TSR_SUBTRACT,            "subtract",            Subtract,     2, same,       1)   \
  ROW(TSR_MULTIPLY,            "multiply",            Product,      2, same,       1)   \
  ROW(TSR_DIVIDE,              "divide",              Quotient,     2, quotient,   2)   \
  ROW(TSR_MAXIMUM,             "maximum",             Maximum,      2, same,       1)   \
  ROW(TSR_MINIMUM,             "minimum",             Minimum,      2, same,       1)

#define TENSOR_ROUNDING_OPS(ROW)                                                        \
  ROW(TSR_CEIL,                "ceil",                Ceil,         1, same,       1)   \
  ROW(TSR_FLOOR,               "floor",               Floor,        1, same,       1)   \
  ROW(TSR_TRUNC,               "trunc",               Trunc,        1, same,       1)   \
  ROW(TSR_ROUND,               "round",               Round,        1, rounding,   1)   \
  ROW(TSR_SIGN,                "sign",                Sign,         1, same,       1)   \
  ROW(TSR_RECIPROCAL,          "reciprocal",          Reciprocal,   1, numeric,    2)   \
  ROW(TSR_FLOOR_DIVIDE,        "floor_divide",        FloorDivide,  2, numeric,    8)   \
  ROW(TSR_REMAINDER,           "remainder",           Remainder,    2, numeric,    8)

#define TENSOR_COMPARISON_OPS(ROW)                                                      \
  ROW(TSR_ISFINITE,            "isfinite",            IsFinite,     1, predicate,  1)   \
  ROW(TSR_ISINF,               "isinf",               IsInf,        1, predicate,  1)   \
  ROW(TSR_ISNAN,               "isnan",               IsNan,        1, predicate,  1)   \
  ROW(TSR_SIGNBIT,             "signbit",             SignBit,      1, predicate,  1)   \
  ROW(TSR_EQUAL,               "equal",               Equal,        2, comparison, 1)   \
  ROW(TSR_NOT_EQUAL,           "not_equal",           NotEqual,     2, comparison, 1)   \
  ROW(TSR_LESS,                "less",                Less,         2, comparison, 1)   \
  ROW(TSR_LESS_EQUAL,          "less_equal",          LessEqual,    2, comparison, 1)   \
  ROW(TSR_GREATER,             "greater",             Greater,      2, comparison, 1)   \
  ROW(TSR_GREATER_EQUAL,       "greater_equal",       GreaterEqual, 2, comparison, 1)

#define TENSOR_BITWISE_OPS(ROW)                                                         \
  ROW(TSR_LOGICAL_NOT,         "logical_not",         Invert,       1, logical,    1)   \
  ROW(TSR_BITWISE_INVERT,      "bitwise_invert",      Invert,       1, same,       1)   \
  ROW(TSR_LOGICAL_AND,         "logical_and",         BitAnd,       2, logical,    1)   \
  ROW(TSR_LOGICAL_OR,          "logical_or",          BitOr,        2, logical,    1)   \
  ROW(TSR_LOGICAL_XOR,         "logical_xor",         BitXor,       2, logical,    1)   \
  ROW(TSR_BITWISE_AND,         "bitwise_and",         BitAnd,       2, same,       1)   \
  ROW(TSR_BITWISE_OR,          "bitwise_or",          BitOr,        2, same,       1)   \
  ROW(TSR_BITWISE_XOR,         "bitwise_xor",         BitXor,       2, same,       1)   \
  ROW(TSR_BITWISE_LEFT_SHIFT,  "bitwise_left_shift",  LeftShift,    2, numeric,    1)   \
  ROW(TSR_BITWISE_RIGHT_SHIFT, "bitwise_right_shift", RightShift,   2, numeric,    1)   \
  ROW(TSR_COPYSIGN,            "copysign",            CopySign,     2, floating,   1)   \
  ROW(TSR_NEXTAFTER,           "nextafter",           NextAfter,    2, floating,   2)

#define TENSOR_EXPONENTIAL_OPS(ROW)                                                     \
  ROW(TSR_EXP,                 "exp",                 Exp,          1, floating,   3)   \
  ROW(TSR_EXPM1,               "expm1",               Expm1,        1, floating,   4)   \
  ROW(TSR_SINH,                "sinh",                Sinh,         1, floating,   5)   \
  ROW(TSR_COSH,                "cosh",                Cosh,         1, floating,   5)   \
  ROW(TSR_TANH,                "tanh",                Tanh,         1, floating,   5)   \
  ROW(TSR_SIGMOID,             "sigmoid",             Sigmoid,      1, floating,   5)   \
  ROW(TSR_ERF,                 "erf",                 Erf,          1, floating,   8)   \
  ROW(TSR_ERFC,                "erfc",                Erfc,         1, floating,   10)

#define TENSOR_LOGARITHMIC_OPS(ROW)                                                     \
  ROW(TSR_LOG,                 "log",                 Log,          1, floating,   4)   \
  ROW(TSR_LOG2,                "log2",                Log2,         1, floating,   4)   \
  ROW(TSR_LOG10,               "log10",               Log10,        1, floating,   4)   \
  ROW(TSR_LOG1P,               "log1p",               Log1p,        1, floating,   5)   \
  ROW(TSR_ASINH,               "asinh",               Asinh,        1, floating,   10)  \
  ROW(TSR_ACOSH,               "acosh",               Acosh,        1, floating,   10)  \
  ROW(TSR_ATANH,               "atanh",               Atanh,        1, floating,   8)   \
  ROW(TSR_LOGADDEXP,           "logaddexp",           LogAddExp,    2, floating,   10)

#define TENSOR_POWER_OPS(ROW)                                                           \
  ROW(TSR_POW,                 "pow",                 Pow,          2, numeric,    12)  \
  ROW(TSR_HYPOT,               "hypot",               Hypot,        2, floating,   4)

#define TENSOR_TRIGONOMETRIC_OPS(ROW)                                                   \
  ROW(TSR_SIN,                 "sin",                 Sin,          1, floating,   4)   \
  ROW(TSR_COS,                 "cos",                 Cos,          1, floating,   4)   \
  ROW(TSR_TAN,                 "tan",                 Tan,          1, floating,   6)   \
  ROW(TSR_ASIN,                "asin",                Asin,         1, floating,   6)   \
  ROW(TSR_ACOS,                "acos",                Acos,         1, floating,   6)   \
  ROW(TSR_ATAN,                "atan",                Atan,         1, floating,   6)   \
  ROW(TSR_ANGLE,               "angle",               Angle,        1, phase,      4)   \
  ROW(TSR_ATAN2,               "atan2",               Atan2,        2, floating,   8)

#define TENSOR_FAMILIES(FAMILY)                         \
  FAMILY(arithmetic_kernels,    TENSOR_ARITHMETIC_OPS)  \
  FAMILY(rounding_kernels,      TENSOR_ROUNDING_OPS)    \
  FAMILY(comparison_kernels,    TENSOR_COMPARISON_OPS)  \
  FAMILY(bitwise_kernels,       TENSOR_BITWISE_OPS)     \
  FAMILY(exponential_kernels,   TENSOR_EXPONENTIAL_OPS) \
  FAMILY(logarithmic_kernels,   TENSOR_LOGARITHMIC_OPS) \
  FAMILY(power_kernels,         TENSOR_POWER_OPS)       \
  FAMILY(trigonometric_kernels, TENSOR_TRIGONOMETRIC_OPS)
// clang-format on

struct Operation {
  int32_t code;  // a tsr_unary_op or a tsr_binary_op
  std::string_view name;
  uint8_t inputs;
  Typing typing;
  uint8_t cost;
};

#define TENSOR_DESCRIBE(code, name, Op, inputs, typing, cost) \
  Operation{code, name, inputs, Typing::typing, cost},
#define TENSOR_DESCRIBE_FAMILY(find, OPS) OPS(TENSOR_DESCRIBE)
inline constexpr std::array kOperations{TENSOR_FAMILIES(TENSOR_DESCRIBE_FAMILY)};
#undef TENSOR_DESCRIBE_FAMILY
#undef TENSOR_DESCRIBE

// The size of a table that constants index.
inline constexpr size_t kOperationCodes =
    std::ranges::max(kOperations, {}, &Operation::code).code + 1;

}  // namespace tensor::kernels
