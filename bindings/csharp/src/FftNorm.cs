namespace LibTensor;

/// <summary>Which Fourier transforms are scaled by the signal's length, n.</summary>
public enum FftNorm
{
    /// <summary>The inverse ones divide by n.</summary>
    Backward = 0,

    /// <summary>Both directions divide by the square root of n.</summary>
    Ortho = TSR_FFT_SCALE_ORTHO,

    /// <summary>The forward ones divide by n.</summary>
    Forward = TSR_FFT_SCALE_FORWARD,
}
