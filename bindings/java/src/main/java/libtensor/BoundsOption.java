package libtensor;

/** How {@link Rng#integersInto} reads its bounds. */
public enum BoundsOption {
  /** The upper bound can be drawn too. */
  INCLUSIVE(Native.TSR_INCLUSIVE),
  /** Both bounds are unsigned. */
  UNSIGNED(Native.TSR_UNSIGNED_BOUNDS);

  final int code;

  BoundsOption(int code) {
    this.code = code;
  }

  static int flags(BoundsOption[] options) {
    int flags = 0;
    for (BoundsOption option : options) {
      flags |= option.code;
    }
    return flags;
  }
}
