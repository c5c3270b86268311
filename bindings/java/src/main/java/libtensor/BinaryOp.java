package libtensor;

/** An operation on pairs of elements. */
public enum BinaryOp {
  /** The sum. */
  ADD(Native.TSR_ADD),
  /** The difference. */
  SUBTRACT(Native.TSR_SUBTRACT),
  /** The product. */
  MULTIPLY(Native.TSR_MULTIPLY),
  /** The true quotient. */
  DIVIDE(Native.TSR_DIVIDE),
  /** The greater. */
  MAXIMUM(Native.TSR_MAXIMUM),
  /** The lesser. */
  MINIMUM(Native.TSR_MINIMUM);

  final int code;

  BinaryOp(int code) {
    this.code = code;
  }
}
