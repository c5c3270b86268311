package libtensor;

/** The axes that a reduction runs over, and whether its result keeps them. */
public final class Axes {
  private static final Axes ALL = new Axes(null, 0);

  /** Null stands for all axes. */
  final int[] indices;

  final int flags;

  private Axes(int[] indices, int flags) {
    this.indices = indices;
    this.flags = flags;
  }

  /** Returns every axis. */
  public static Axes all() {
    return ALL;
  }

  /** Returns the given axes, which may be none. */
  public static Axes of(int... axes) {
    return new Axes(axes.clone(), 0);
  }

  /** Returns the same axes, to be left in the result with length 1. */
  public Axes keepDims() {
    return new Axes(indices, Native.TSR_KEEP_DIMS);
  }
}
