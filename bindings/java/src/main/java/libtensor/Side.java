package libtensor;

/** Where {@link Tensor#searchsorted(Operand, Side)} places a value among its equals. */
public enum Side {
  /** Before them. */
  LEFT(0),
  /** After them. */
  RIGHT(Native.TSR_SIDE_RIGHT);

  final int code;

  Side(int code) {
    this.code = code;
  }
}
