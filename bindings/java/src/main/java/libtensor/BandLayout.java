package libtensor;

/** Where diagonals shorter than their row sit in it. */
public enum BandLayout {
  /**
   * Column i holds row i of the matrix, as in TensorFlow: superdiagonals left, subdiagonals right.
   */
  BY_ROW(Native.TSR_BANDS_BY_ROW),
  /**
   * Column j holds column j of the matrix, as in LAPACK and SciPy: superdiagonals right,
   * subdiagonals left.
   */
  BY_COLUMN(Native.TSR_BANDS_BY_COLUMN),
  /** All diagonals start at the left. */
  LEFT(Native.TSR_ALIGN_LEFT_LEFT),
  /** All diagonals end at the right. */
  RIGHT(Native.TSR_ALIGN_RIGHT_RIGHT);

  final int code;

  BandLayout(int code) {
    this.code = code;
  }
}
