package libtensor;

/**
 * What {@link Tensor#pad(PadMode, long...)} puts in a border, shown for two places before 1 2 3.
 */
public enum PadMode {
  /** Zeros: 0 0. */
  CONSTANT(Native.TSR_PAD_CONSTANT),
  /** The nearest element: 1 1. */
  EDGE(Native.TSR_PAD_EDGE),
  /** A mirror image without the edge: 3 2. */
  REFLECT(Native.TSR_PAD_REFLECT),
  /** A mirror image with the edge: 2 1. */
  SYMMETRIC(Native.TSR_PAD_SYMMETRIC),
  /** The other end: 2 3. */
  WRAP(Native.TSR_PAD_WRAP);

  final int code;

  PadMode(int code) {
    this.code = code;
  }
}
