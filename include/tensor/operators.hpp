#pragma once

#include "operand.hpp"

namespace tsr::detail {

/// NumPy's operators, with a tensor on at least one side and a tensor or a number on the other. `/`
/// never truncates, `%` has the sign of the divisor, and comparisons give tensors. Compound
/// assignment writes in place, so it suits a view: `x[0] += 1`. All use the innermost Scope.
template <class T>
class Operators : public Handle<T, tsr_tensor> {
 public:
  [[nodiscard]] T operator-() const { return apply(TSR_NEGATIVE); }
  [[nodiscard]] T operator+() const { return apply(TSR_POSITIVE); }
  [[nodiscard]] T operator~() const { return apply(TSR_BITWISE_INVERT); }
  [[nodiscard]] T operator!() const { return apply(TSR_LOGICAL_NOT); }

  // As friends they are found only beside a tensor, and never capture two numbers.
  [[nodiscard]] friend T operator+(Operand a, Operand b) { return apply(TSR_ADD, a, b); }
  [[nodiscard]] friend T operator-(Operand a, Operand b) { return apply(TSR_SUBTRACT, a, b); }
  [[nodiscard]] friend T operator*(Operand a, Operand b) { return apply(TSR_MULTIPLY, a, b); }
  [[nodiscard]] friend T operator/(Operand a, Operand b) { return apply(TSR_DIVIDE, a, b); }
  [[nodiscard]] friend T operator%(Operand a, Operand b) { return apply(TSR_REMAINDER, a, b); }
  [[nodiscard]] friend T operator&(Operand a, Operand b) { return apply(TSR_BITWISE_AND, a, b); }
  [[nodiscard]] friend T operator|(Operand a, Operand b) { return apply(TSR_BITWISE_OR, a, b); }
  [[nodiscard]] friend T operator^(Operand a, Operand b) { return apply(TSR_BITWISE_XOR, a, b); }
  [[nodiscard]] friend T operator<<(Operand a, Operand b) {
    return apply(TSR_BITWISE_LEFT_SHIFT, a, b);
  }
  [[nodiscard]] friend T operator>>(Operand a, Operand b) {
    return apply(TSR_BITWISE_RIGHT_SHIFT, a, b);
  }
  [[nodiscard]] friend T operator==(Operand a, Operand b) { return apply(TSR_EQUAL, a, b); }
  [[nodiscard]] friend T operator!=(Operand a, Operand b) { return apply(TSR_NOT_EQUAL, a, b); }
  [[nodiscard]] friend T operator<(Operand a, Operand b) { return apply(TSR_LESS, a, b); }
  [[nodiscard]] friend T operator<=(Operand a, Operand b) { return apply(TSR_LESS_EQUAL, a, b); }
  [[nodiscard]] friend T operator>(Operand a, Operand b) { return apply(TSR_GREATER, a, b); }
  [[nodiscard]] friend T operator>=(Operand a, Operand b) { return apply(TSR_GREATER_EQUAL, a, b); }

  // They return nothing, since a reference to a temporary view would dangle.
  void operator+=(Operand b) const { update(TSR_ADD, b); }
  void operator-=(Operand b) const { update(TSR_SUBTRACT, b); }
  void operator*=(Operand b) const { update(TSR_MULTIPLY, b); }
  void operator/=(Operand b) const { update(TSR_DIVIDE, b); }
  void operator%=(Operand b) const { update(TSR_REMAINDER, b); }
  void operator&=(Operand b) const { update(TSR_BITWISE_AND, b); }
  void operator|=(Operand b) const { update(TSR_BITWISE_OR, b); }
  void operator^=(Operand b) const { update(TSR_BITWISE_XOR, b); }
  void operator<<=(Operand b) const { update(TSR_BITWISE_LEFT_SHIFT, b); }
  void operator>>=(Operand b) const { update(TSR_BITWISE_RIGHT_SHIFT, b); }

 private:
  T apply(tsr_unary_op op) const {
    tsr_tensor* out = nullptr;
    check(tsr_unary(ContextRef().get(), op, this->get(), &out));
    return T::adopt(out);
  }

  static T apply(tsr_binary_op op, const Operand& a, const Operand& b) {
    tsr_tensor* out = nullptr;
    check(binary(ContextRef().get(), op, a, b, &out));
    return T::adopt(out);
  }

  void update(tsr_binary_op op, const Operand& b) const {
    check(binary_into(ContextRef().get(), op, *this, b, this->get()));
  }
};

}  // namespace tsr::detail
