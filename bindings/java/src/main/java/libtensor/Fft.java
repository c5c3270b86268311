package libtensor;

/** NumPy's Fourier transforms, of any length. The input is cut or padded with zeros to fit n. */
public final class Fft {
  /** As n, the input's length m or, for {@code irfft}, 2 (m - 1). */
  public static final long DEFAULT_LENGTH = -1;

  private Fft() {}

  /** Returns the discrete Fourier transform, along the last axis. */
  public static Tensor fft(Tensor x) {
    return fft(x, DEFAULT_LENGTH, -1);
  }

  /** Like {@link #fft(Tensor)}, for a signal of length n along an axis. */
  public static Tensor fft(Tensor x, long n, int axis) {
    return fft(x, n, axis, FftNorm.BACKWARD);
  }

  /** Like {@link #fft(Tensor, long, int)}, with a choice of scale. */
  public static Tensor fft(Tensor x, long n, int axis, FftNorm norm) {
    return Call.tensor(
        c -> Native.tsr_fft(c.context(), Native.TSR_FFT, c.use(x), n, axis, norm.code));
  }

  /** Writes {@link #fft(Tensor)} to the result. */
  public static Tensor fftInto(Tensor x, Tensor result) {
    return fftInto(x, DEFAULT_LENGTH, -1, FftNorm.BACKWARD, result);
  }

  /** Writes {@link #fft(Tensor, long, int, FftNorm)} to the result. */
  public static Tensor fftInto(Tensor x, long n, int axis, FftNorm norm, Tensor result) {
    return Call.into(
        result,
        c ->
            Native.tsr_fft_into(
                c.context(), Native.TSR_FFT, c.use(x), n, axis, norm.code, c.use(result)));
  }

  /** Returns the inverse of {@link #fft(Tensor)}, along the last axis. */
  public static Tensor ifft(Tensor x) {
    return ifft(x, DEFAULT_LENGTH, -1);
  }

  /** Like {@link #ifft(Tensor)}, for a signal of length n along an axis. */
  public static Tensor ifft(Tensor x, long n, int axis) {
    return ifft(x, n, axis, FftNorm.BACKWARD);
  }

  /** Like {@link #ifft(Tensor, long, int)}, with a choice of scale. */
  public static Tensor ifft(Tensor x, long n, int axis, FftNorm norm) {
    return Call.tensor(
        c -> Native.tsr_fft(c.context(), Native.TSR_IFFT, c.use(x), n, axis, norm.code));
  }

  /** Writes {@link #ifft(Tensor)} to the result. */
  public static Tensor ifftInto(Tensor x, Tensor result) {
    return ifftInto(x, DEFAULT_LENGTH, -1, FftNorm.BACKWARD, result);
  }

  /** Writes {@link #ifft(Tensor, long, int, FftNorm)} to the result. */
  public static Tensor ifftInto(Tensor x, long n, int axis, FftNorm norm, Tensor result) {
    return Call.into(
        result,
        c ->
            Native.tsr_fft_into(
                c.context(), Native.TSR_IFFT, c.use(x), n, axis, norm.code, c.use(result)));
  }

  /** Returns the non-negative frequencies of a real signal, along the last axis. */
  public static Tensor rfft(Tensor x) {
    return rfft(x, DEFAULT_LENGTH, -1);
  }

  /** Like {@link #rfft(Tensor)}, for a signal of length n along an axis. */
  public static Tensor rfft(Tensor x, long n, int axis) {
    return rfft(x, n, axis, FftNorm.BACKWARD);
  }

  /** Like {@link #rfft(Tensor, long, int)}, with a choice of scale. */
  public static Tensor rfft(Tensor x, long n, int axis, FftNorm norm) {
    return Call.tensor(
        c -> Native.tsr_fft(c.context(), Native.TSR_RFFT, c.use(x), n, axis, norm.code));
  }

  /** Writes {@link #rfft(Tensor)} to the result. */
  public static Tensor rfftInto(Tensor x, Tensor result) {
    return rfftInto(x, DEFAULT_LENGTH, -1, FftNorm.BACKWARD, result);
  }

  /** Writes {@link #rfft(Tensor, long, int, FftNorm)} to the result. */
  public static Tensor rfftInto(Tensor x, long n, int axis, FftNorm norm, Tensor result) {
    return Call.into(
        result,
        c ->
            Native.tsr_fft_into(
                c.context(), Native.TSR_RFFT, c.use(x), n, axis, norm.code, c.use(result)));
  }

  /** Returns the real signal that has these non-negative frequencies, along the last axis. */
  public static Tensor irfft(Tensor x) {
    return irfft(x, DEFAULT_LENGTH, -1);
  }

  /** Like {@link #irfft(Tensor)}, for a signal of length n along an axis. */
  public static Tensor irfft(Tensor x, long n, int axis) {
    return irfft(x, n, axis, FftNorm.BACKWARD);
  }

  /** Like {@link #irfft(Tensor, long, int)}, with a choice of scale. */
  public static Tensor irfft(Tensor x, long n, int axis, FftNorm norm) {
    return Call.tensor(
        c -> Native.tsr_fft(c.context(), Native.TSR_IRFFT, c.use(x), n, axis, norm.code));
  }

  /** Writes {@link #irfft(Tensor)} to the result. */
  public static Tensor irfftInto(Tensor x, Tensor result) {
    return irfftInto(x, DEFAULT_LENGTH, -1, FftNorm.BACKWARD, result);
  }

  /** Writes {@link #irfft(Tensor, long, int, FftNorm)} to the result. */
  public static Tensor irfftInto(Tensor x, long n, int axis, FftNorm norm, Tensor result) {
    return Call.into(
        result,
        c ->
            Native.tsr_fft_into(
                c.context(), Native.TSR_IRFFT, c.use(x), n, axis, norm.code, c.use(result)));
  }
}
