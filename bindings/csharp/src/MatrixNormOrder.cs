namespace LibTensor;

/// <summary>A norm of a matrix.</summary>
public enum MatrixNormOrder
{
    /// <summary>The square root of the sum of squared magnitudes.</summary>
    Frobenius = TSR_NORM_FROBENIUS,

    /// <summary>The largest sum of magnitudes down a column.</summary>
    One = TSR_NORM_ONE,

    /// <summary>The largest sum of magnitudes along a row.</summary>
    Infinity = TSR_NORM_INFINITY,
}
