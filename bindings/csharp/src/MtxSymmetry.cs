namespace LibTensor;

/// <summary>A symmetry that lets a Matrix Market file hold one triangle. A matrix that lacks it is refused.</summary>
public enum MtxSymmetry
{
    /// <summary>None: all of the matrix is written.</summary>
    General = 0,

    /// <summary>The matrix equals its transpose.</summary>
    Symmetric = TSR_MTX_SYMMETRIC,

    /// <summary>The matrix equals its negated transpose.</summary>
    SkewSymmetric = TSR_MTX_SKEW_SYMMETRIC,

    /// <summary>The matrix equals its conjugate transpose.</summary>
    Hermitian = TSR_MTX_HERMITIAN,
}
