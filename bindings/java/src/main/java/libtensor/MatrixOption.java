package libtensor;

/** How a product, solve or factorisation reads its matrix. One that does not apply is refused. */
public enum MatrixOption {
  /** The lower triangle, which is the default wherever one triangle is read. */
  LOWER(Native.TSR_LOWER),
  /** The upper triangle. */
  UPPER(Native.TSR_UPPER),
  /** The conjugate transpose. */
  ADJOINT(Native.TSR_ADJOINT),
  /** With ones in place of the main diagonal, in a triangular solve. */
  UNIT_DIAGONAL(Native.TSR_UNIT_DIAGONAL);

  final int code;

  MatrixOption(int code) {
    this.code = code;
  }

  static int flags(MatrixOption[] options) {
    int flags = 0;
    for (MatrixOption option : options) {
      flags |= option.code;
    }
    return flags;
  }
}
