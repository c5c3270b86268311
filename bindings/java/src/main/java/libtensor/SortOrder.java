package libtensor;

/** The direction of a sort. In both, NaN comes last and equal elements keep their order. */
public enum SortOrder {
  /** Smallest first. */
  ASCENDING(0, Native.TSR_SMALLEST),
  /** Largest first. */
  DESCENDING(Native.TSR_DESCENDING, 0);

  final int sortFlags;
  final int topFlags;

  SortOrder(int sortFlags, int topFlags) {
    this.sortFlags = sortFlags;
    this.topFlags = topFlags;
  }
}
