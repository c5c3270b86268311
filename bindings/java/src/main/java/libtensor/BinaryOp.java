package libtensor;

/** An operation on pairs of elements, a and b. */
public enum BinaryOp {
  /** Gives a + b. */
  ADD(Native.TSR_ADD),
  /** Gives a - b. */
  SUBTRACT(Native.TSR_SUBTRACT),
  /** Gives a * b. */
  MULTIPLY(Native.TSR_MULTIPLY),
  /** Gives the true quotient a / b. */
  DIVIDE(Native.TSR_DIVIDE),
  /** Gives a / b, rounded down. */
  FLOOR_DIVIDE(Native.TSR_FLOOR_DIVIDE),
  /** Gives the remainder of a / b, with the sign of b. */
  REMAINDER(Native.TSR_REMAINDER),
  /** Gives a to the power of b. */
  POW(Native.TSR_POW),
  /** Gives the greater of a and b. */
  MAXIMUM(Native.TSR_MAXIMUM),
  /** Gives the lesser of a and b. */
  MINIMUM(Native.TSR_MINIMUM),
  /** Gives the angle of the point with ordinate a and abscissa b. */
  ATAN2(Native.TSR_ATAN2),
  /** Gives the hypotenuse of a and b. */
  HYPOT(Native.TSR_HYPOT),
  /** Gives log(exp(a) + exp(b)), without overflow. */
  LOGADDEXP(Native.TSR_LOGADDEXP),
  /** Gives the magnitude of a with the sign of b. */
  COPYSIGN(Native.TSR_COPYSIGN),
  /** Gives the neighbour of a in the direction of b. */
  NEXTAFTER(Native.TSR_NEXTAFTER),
  /** Gives the bits set in both a and b. */
  BITWISE_AND(Native.TSR_BITWISE_AND),
  /** Gives the bits set in a or b. */
  BITWISE_OR(Native.TSR_BITWISE_OR),
  /** Gives the bits set in just one of a and b. */
  BITWISE_XOR(Native.TSR_BITWISE_XOR),
  /** Gives a shifted left by b bits. */
  BITWISE_LEFT_SHIFT(Native.TSR_BITWISE_LEFT_SHIFT),
  /** Gives a shifted right by b bits. */
  BITWISE_RIGHT_SHIFT(Native.TSR_BITWISE_RIGHT_SHIFT),
  /** Gives whether a equals b. */
  EQUAL(Native.TSR_EQUAL),
  /** Gives whether a differs from b. */
  NOT_EQUAL(Native.TSR_NOT_EQUAL),
  /** Gives whether a is less than b. */
  LESS(Native.TSR_LESS),
  /** Gives whether a is at most b. */
  LESS_EQUAL(Native.TSR_LESS_EQUAL),
  /** Gives whether a is greater than b. */
  GREATER(Native.TSR_GREATER),
  /** Gives whether a is at least b. */
  GREATER_EQUAL(Native.TSR_GREATER_EQUAL),
  /** Gives whether both a and b are true. */
  LOGICAL_AND(Native.TSR_LOGICAL_AND),
  /** Gives whether a or b is true. */
  LOGICAL_OR(Native.TSR_LOGICAL_OR),
  /** Gives whether just one of a and b is true. */
  LOGICAL_XOR(Native.TSR_LOGICAL_XOR);

  final int code;

  BinaryOp(int code) {
    this.code = code;
  }

  /** Returns this operation on each pair of elements. */
  public Tensor apply(Operand a, Operand b) {
    return Elementwise.binary(this, a, b);
  }

  /** Writes {@link #apply} to the result. */
  public Tensor applyInto(Operand a, Operand b, Tensor result) {
    return Elementwise.binaryInto(this, a, b, result);
  }
}
