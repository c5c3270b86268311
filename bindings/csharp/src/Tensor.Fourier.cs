namespace LibTensor;

public sealed partial class Tensor
{
    /// <summary>The discrete Fourier transform along one axis, of any length.</summary>
    /// <param name="n">The signal's length, to which the input is cut or padded with zeros; NumPy's by default.</param>
    /// <param name="axis">The axis to transform.</param>
    /// <param name="norm">Which direction is scaled.</param>
    /// <param name="into">A tensor to write the result to and return.</param>
    public Tensor Fft(long? n = null, int axis = -1, FftNorm norm = FftNorm.Backward, Tensor? into = null) =>
        Transform(TSR_FFT, n, axis, norm, into);

    /// <summary>The inverse of <see cref="Fft"/>.</summary>
    /// <inheritdoc cref="Fft" path="/param"/>
    public Tensor Ifft(long? n = null, int axis = -1, FftNorm norm = FftNorm.Backward, Tensor? into = null) =>
        Transform(TSR_IFFT, n, axis, norm, into);

    /// <summary>The n / 2 + 1 non-negative frequencies of a real signal.</summary>
    /// <inheritdoc cref="Fft" path="/param"/>
    public Tensor Rfft(long? n = null, int axis = -1, FftNorm norm = FftNorm.Backward, Tensor? into = null) =>
        Transform(TSR_RFFT, n, axis, norm, into);

    /// <summary>The inverse of <see cref="Rfft"/>. An odd length must be given as n.</summary>
    /// <inheritdoc cref="Fft" path="/param"/>
    public Tensor Irfft(long? n = null, int axis = -1, FftNorm norm = FftNorm.Backward, Tensor? into = null) =>
        Transform(TSR_IRFFT, n, axis, norm, into);

    private Tensor Transform(int kind, long? n, int axis, FftNorm norm, Tensor? into)
    {
        const long DefaultLength = -1;
        return into?.Written(tsr_fft_into(Scope.Current, kind, this, n ?? DefaultLength, axis, (int)norm, into))
            ?? new(tsr_fft(Scope.Current, kind, this, n ?? DefaultLength, axis, (int)norm));
    }
}
