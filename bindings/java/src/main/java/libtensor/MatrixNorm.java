package libtensor;

/** A measure of the size of a matrix. */
public enum MatrixNorm {
  /** The square root of the sum of squared magnitudes. */
  FROBENIUS(Native.TSR_NORM_FROBENIUS),
  /** The largest sum of magnitudes down a column. */
  ONE(Native.TSR_NORM_ONE),
  /** The largest sum of magnitudes along a row. */
  INFINITY(Native.TSR_NORM_INFINITY);

  final int code;

  MatrixNorm(int code) {
    this.code = code;
  }
}
