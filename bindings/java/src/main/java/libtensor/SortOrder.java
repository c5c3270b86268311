package libtensor;

/** The direction of a sort. In both, NaN comes last and equal elements keep their order. */
public enum SortOrder {
  /** Smallest first. */
  ASCENDING(0, Native.TSR_SMALLEST),
  /** Largest first. */
  DESCENDING(Native.TSR_DESCENDING, 0);

  /** The flags of a sort, and those that choose its first k elements. */
  final int code;

  final int topFlags;

  SortOrder(int code, int topFlags) {
    this.code = code;
    this.topFlags = topFlags;
  }
}
