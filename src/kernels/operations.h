#pragma once

#include <tensor.h>

#include <cstdint>

namespace tensor::kernels {

// How an operation gets from its operands' common dtype to the dtype of its answer.
enum class Typing : uint8_t {
  same,
  numeric,    // bool becomes int8
  floating,   // bool and integers become the smallest float that holds them
  quotient,   // bool and integers become float64
  magnitude,  // complex operands give real answers
};

// One row for each elementwise operation: its constant, name, functor, typing, and its rough cost
// as a multiple of an addition's, which decides when threads pay.
// clang-format off
#define TENSOR_UNARY_OPS(ROW)                              \
  ROW(TSR_NEGATIVE, "negative", Negative, same,      1)    \
  ROW(TSR_ABS,      "abs",      Abs,      magnitude, 1)    \
  ROW(TSR_SQRT,     "sqrt",     Sqrt,     floating,  3)    \
  ROW(TSR_CONJ,     "conj",     Conj,     numeric,   1)

#define TENSOR_BINARY_OPS(ROW)                             \
  ROW(TSR_ADD,      "add",      Add,      same,      1)    \
  ROW(TSR_SUBTRACT, "subtract", Subtract, same,      1)    \
  ROW(TSR_MULTIPLY, "multiply", Multiply, same,      1)    \
  ROW(TSR_DIVIDE,   "divide",   Divide,   quotient,  2)    \
  ROW(TSR_MAXIMUM,  "maximum",  Maximum,  same,      1)    \
  ROW(TSR_MINIMUM,  "minimum",  Minimum,  same,      1)
// clang-format on

}  // namespace tensor::kernels
