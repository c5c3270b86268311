namespace LibTensor;

/// <summary>
/// Where short diagonals sit in packed bands, which are [..., K, N] with the highest diagonal
/// first. Their padding is never read.
/// </summary>
public enum BandLayout
{
    /// <summary>Column i of the bands holds row i of the matrix, as in TensorFlow.</summary>
    ByRow = TSR_BANDS_BY_ROW,

    /// <summary>Column j of the bands holds column j of the matrix, as in LAPACK and SciPy.</summary>
    ByColumn = TSR_BANDS_BY_COLUMN,

    /// <summary>Superdiagonals to the left and subdiagonals to the right, which is <see cref="ByRow"/>.</summary>
    LeftRight = ByRow,

    /// <summary>Superdiagonals to the right and subdiagonals to the left, which is <see cref="ByColumn"/>.</summary>
    RightLeft = ByColumn,

    /// <summary>All diagonals to the left.</summary>
    LeftLeft = TSR_ALIGN_LEFT_LEFT,

    /// <summary>All diagonals to the right.</summary>
    RightRight = TSR_ALIGN_RIGHT_RIGHT,
}
