package libtensor;

/** Which system a triangular solve takes from its matrix. With none, it is the lower triangle. */
public enum SolveOption {
  /** The upper triangle. */
  UPPER(Native.TSR_UPPER),
  /** The triangle's conjugate transpose. */
  ADJOINT(Native.TSR_ADJOINT),
  /** With ones in place of the main diagonal. */
  UNIT_DIAGONAL(Native.TSR_UNIT_DIAGONAL);

  final int code;

  SolveOption(int code) {
    this.code = code;
  }
}
