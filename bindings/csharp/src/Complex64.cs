using System.Numerics;

namespace LibTensor;

/// <summary>An element of a complex64 tensor. For arithmetic it converts to <see cref="Complex"/>.</summary>
public readonly struct Complex64(float real, float imaginary) : IEquatable<Complex64>
{
    /// <summary>The real part.</summary>
    public float Real { get; } = real;

    /// <summary>The imaginary part.</summary>
    public float Imaginary { get; } = imaginary;

    /// <summary>Widens both parts, exactly.</summary>
    public static implicit operator Complex(Complex64 value) => new(value.Real, value.Imaginary);

    /// <summary>Rounds both parts to single precision.</summary>
    public static explicit operator Complex64(Complex value) => new((float)value.Real, (float)value.Imaginary);

    /// <summary>Whether both parts are equal.</summary>
    public static bool operator ==(Complex64 a, Complex64 b) => (Complex)a == b;

    /// <summary>Whether either part differs.</summary>
    public static bool operator !=(Complex64 a, Complex64 b) => !(a == b);

    /// <inheritdoc/>
    public bool Equals(Complex64 other) => ((Complex)this).Equals(other);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Complex64 other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => HashCode.Combine(Real, Imaginary);

    /// <inheritdoc/>
    public override string ToString() => $"<{Real}; {Imaginary}>";
}
