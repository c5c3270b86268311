package libtensor;

/** Which direction of a Fourier transform divides by the length, n. */
public enum FftNorm {
  /** The inverse one, which is the default. */
  BACKWARD(0),
  /** Both, by the square root of n. */
  ORTHO(Native.TSR_FFT_SCALE_ORTHO),
  /** The forward one. */
  FORWARD(Native.TSR_FFT_SCALE_FORWARD);

  final int code;

  FftNorm(int code) {
    this.code = code;
  }
}
