package libtensor;

/**
 * How {@link MatrixMarket} writes a file. A symmetry writes one triangle, and is refused if the
 * matrix does not have it.
 */
public enum MatrixMarketOption {
  /** Gzipped. */
  COMPRESS(Native.TSR_COMPRESS),
  /** The matrix equals its transpose. */
  SYMMETRIC(Native.TSR_MTX_SYMMETRIC),
  /** The matrix equals the negative of its transpose. */
  SKEW_SYMMETRIC(Native.TSR_MTX_SKEW_SYMMETRIC),
  /** The matrix equals its conjugate transpose. */
  HERMITIAN(Native.TSR_MTX_HERMITIAN),
  /** The coordinates of a sparse matrix, without its values. */
  PATTERN(Native.TSR_MTX_PATTERN);

  final int code;

  MatrixMarketOption(int code) {
    this.code = code;
  }

  static int flags(MatrixMarketOption[] options) {
    int flags = 0;
    for (MatrixMarketOption option : options) {
      flags |= option.code;
    }
    return flags;
  }
}
