namespace LibTensor;

// Elementwise operations on one operand.
// `into` is an overload and not an optional parameter, since an expression tree cannot leave one out.
public sealed partial class Tensor
{
    /// <summary>Each element negated.</summary>
    public Tensor Negative(Tensor? into) => Unary(TSR_NEGATIVE, into);

    /// <inheritdoc cref="Negative(Tensor)"/>
    public Tensor Negative() => Negative(null);

    /// <summary>Each element unchanged.</summary>
    public Tensor Positive(Tensor? into) => Unary(TSR_POSITIVE, into);

    /// <inheritdoc cref="Positive(Tensor)"/>
    public Tensor Positive() => Positive(null);

    /// <summary>Each element's absolute value, which is real for a complex number.</summary>
    public Tensor Abs(Tensor? into) => Unary(TSR_ABS, into);

    /// <inheritdoc cref="Abs(Tensor)"/>
    public Tensor Abs() => Abs(null);

    /// <summary>-1, 0 or 1 for each element; for a complex number, its direction.</summary>
    public Tensor Sign(Tensor? into) => Unary(TSR_SIGN, into);

    /// <inheritdoc cref="Sign(Tensor)"/>
    public Tensor Sign() => Sign(null);

    /// <summary>Each element times itself.</summary>
    public Tensor Square(Tensor? into) => Unary(TSR_SQUARE, into);

    /// <inheritdoc cref="Square(Tensor)"/>
    public Tensor Square() => Square(null);

    /// <summary>Each element's square root.</summary>
    public Tensor Sqrt(Tensor? into) => Unary(TSR_SQRT, into);

    /// <inheritdoc cref="Sqrt(Tensor)"/>
    public Tensor Sqrt() => Sqrt(null);

    /// <summary>1 divided by each element, in its own dtype.</summary>
    public Tensor Reciprocal(Tensor? into) => Unary(TSR_RECIPROCAL, into);

    /// <inheritdoc cref="Reciprocal(Tensor)"/>
    public Tensor Reciprocal() => Reciprocal(null);

    /// <summary>Each element's complex conjugate.</summary>
    public Tensor Conj(Tensor? into) => Unary(TSR_CONJ, into);

    /// <inheritdoc cref="Conj(Tensor)"/>
    public Tensor Conj() => Conj(null);

    /// <summary>Each element's angle in the complex plane, in radians.</summary>
    public Tensor Angle(Tensor? into) => Unary(TSR_ANGLE, into);

    /// <inheritdoc cref="Angle(Tensor)"/>
    public Tensor Angle() => Angle(null);

    /// <summary>Each element rounded up.</summary>
    public Tensor Ceil(Tensor? into) => Unary(TSR_CEIL, into);

    /// <inheritdoc cref="Ceil(Tensor)"/>
    public Tensor Ceil() => Ceil(null);

    /// <summary>Each element rounded down.</summary>
    public Tensor Floor(Tensor? into) => Unary(TSR_FLOOR, into);

    /// <inheritdoc cref="Floor(Tensor)"/>
    public Tensor Floor() => Floor(null);

    /// <summary>Each element rounded towards zero.</summary>
    public Tensor Trunc(Tensor? into) => Unary(TSR_TRUNC, into);

    /// <inheritdoc cref="Trunc(Tensor)"/>
    public Tensor Trunc() => Trunc(null);

    /// <summary>Each element rounded to the nearest integer. Halves go to the even neighbour.</summary>
    public Tensor Round(Tensor? into) => Unary(TSR_ROUND, into);

    /// <inheritdoc cref="Round(Tensor)"/>
    public Tensor Round() => Round(null);

    /// <summary>e to the power of each element.</summary>
    public Tensor Exp(Tensor? into) => Unary(TSR_EXP, into);

    /// <inheritdoc cref="Exp(Tensor)"/>
    public Tensor Exp() => Exp(null);

    /// <summary>exp(x) - 1, accurate near 0.</summary>
    public Tensor Expm1(Tensor? into) => Unary(TSR_EXPM1, into);

    /// <inheritdoc cref="Expm1(Tensor)"/>
    public Tensor Expm1() => Expm1(null);

    /// <summary>Each element's natural logarithm.</summary>
    public Tensor Log(Tensor? into) => Unary(TSR_LOG, into);

    /// <inheritdoc cref="Log(Tensor)"/>
    public Tensor Log() => Log(null);

    /// <summary>log(1 + x), accurate near 0.</summary>
    public Tensor Log1p(Tensor? into) => Unary(TSR_LOG1P, into);

    /// <inheritdoc cref="Log1p(Tensor)"/>
    public Tensor Log1p() => Log1p(null);

    /// <summary>Each element's logarithm to base 2.</summary>
    public Tensor Log2(Tensor? into) => Unary(TSR_LOG2, into);

    /// <inheritdoc cref="Log2(Tensor)"/>
    public Tensor Log2() => Log2(null);

    /// <summary>Each element's logarithm to base 10.</summary>
    public Tensor Log10(Tensor? into) => Unary(TSR_LOG10, into);

    /// <inheritdoc cref="Log10(Tensor)"/>
    public Tensor Log10() => Log10(null);

    /// <summary>Each element's sine.</summary>
    public Tensor Sin(Tensor? into) => Unary(TSR_SIN, into);

    /// <inheritdoc cref="Sin(Tensor)"/>
    public Tensor Sin() => Sin(null);

    /// <summary>Each element's cosine.</summary>
    public Tensor Cos(Tensor? into) => Unary(TSR_COS, into);

    /// <inheritdoc cref="Cos(Tensor)"/>
    public Tensor Cos() => Cos(null);

    /// <summary>Each element's tangent.</summary>
    public Tensor Tan(Tensor? into) => Unary(TSR_TAN, into);

    /// <inheritdoc cref="Tan(Tensor)"/>
    public Tensor Tan() => Tan(null);

    /// <summary>Each element's inverse sine.</summary>
    public Tensor Asin(Tensor? into) => Unary(TSR_ASIN, into);

    /// <inheritdoc cref="Asin(Tensor)"/>
    public Tensor Asin() => Asin(null);

    /// <summary>Each element's inverse cosine.</summary>
    public Tensor Acos(Tensor? into) => Unary(TSR_ACOS, into);

    /// <inheritdoc cref="Acos(Tensor)"/>
    public Tensor Acos() => Acos(null);

    /// <summary>Each element's inverse tangent.</summary>
    public Tensor Atan(Tensor? into) => Unary(TSR_ATAN, into);

    /// <inheritdoc cref="Atan(Tensor)"/>
    public Tensor Atan() => Atan(null);

    /// <summary>Each element's hyperbolic sine.</summary>
    public Tensor Sinh(Tensor? into) => Unary(TSR_SINH, into);

    /// <inheritdoc cref="Sinh(Tensor)"/>
    public Tensor Sinh() => Sinh(null);

    /// <summary>Each element's hyperbolic cosine.</summary>
    public Tensor Cosh(Tensor? into) => Unary(TSR_COSH, into);

    /// <inheritdoc cref="Cosh(Tensor)"/>
    public Tensor Cosh() => Cosh(null);

    /// <summary>Each element's hyperbolic tangent.</summary>
    public Tensor Tanh(Tensor? into) => Unary(TSR_TANH, into);

    /// <inheritdoc cref="Tanh(Tensor)"/>
    public Tensor Tanh() => Tanh(null);

    /// <summary>Each element's inverse hyperbolic sine.</summary>
    public Tensor Asinh(Tensor? into) => Unary(TSR_ASINH, into);

    /// <inheritdoc cref="Asinh(Tensor)"/>
    public Tensor Asinh() => Asinh(null);

    /// <summary>Each element's inverse hyperbolic cosine.</summary>
    public Tensor Acosh(Tensor? into) => Unary(TSR_ACOSH, into);

    /// <inheritdoc cref="Acosh(Tensor)"/>
    public Tensor Acosh() => Acosh(null);

    /// <summary>Each element's inverse hyperbolic tangent.</summary>
    public Tensor Atanh(Tensor? into) => Unary(TSR_ATANH, into);

    /// <inheritdoc cref="Atanh(Tensor)"/>
    public Tensor Atanh() => Atanh(null);

    /// <summary>The error function of each element.</summary>
    public Tensor Erf(Tensor? into) => Unary(TSR_ERF, into);

    /// <inheritdoc cref="Erf(Tensor)"/>
    public Tensor Erf() => Erf(null);

    /// <summary>1 / (1 + exp(-x)) for each element.</summary>
    public Tensor Sigmoid(Tensor? into) => Unary(TSR_SIGMOID, into);

    /// <inheritdoc cref="Sigmoid(Tensor)"/>
    public Tensor Sigmoid() => Sigmoid(null);

    /// <summary>Whether each element is neither infinite nor NaN.</summary>
    public Tensor IsFinite(Tensor? into) => Unary(TSR_ISFINITE, into);

    /// <inheritdoc cref="IsFinite(Tensor)"/>
    public Tensor IsFinite() => IsFinite(null);

    /// <summary>Whether each element is infinite.</summary>
    public Tensor IsInf(Tensor? into) => Unary(TSR_ISINF, into);

    /// <inheritdoc cref="IsInf(Tensor)"/>
    public Tensor IsInf() => IsInf(null);

    /// <summary>Whether each element is NaN.</summary>
    public Tensor IsNaN(Tensor? into) => Unary(TSR_ISNAN, into);

    /// <inheritdoc cref="IsNaN(Tensor)"/>
    public Tensor IsNaN() => IsNaN(null);

    /// <summary>Whether each element's sign bit is set, as that of -0.0 is.</summary>
    public Tensor SignBit(Tensor? into) => Unary(TSR_SIGNBIT, into);

    /// <inheritdoc cref="SignBit(Tensor)"/>
    public Tensor SignBit() => SignBit(null);

    /// <summary>Whether each element is zero.</summary>
    public Tensor LogicalNot(Tensor? into) => Unary(TSR_LOGICAL_NOT, into);

    /// <inheritdoc cref="LogicalNot(Tensor)"/>
    public Tensor LogicalNot() => LogicalNot(null);

    /// <summary>Each integer or bool with its bits inverted.</summary>
    public Tensor BitwiseInvert(Tensor? into) => Unary(TSR_BITWISE_INVERT, into);

    /// <inheritdoc cref="BitwiseInvert(Tensor)"/>
    public Tensor BitwiseInvert() => BitwiseInvert(null);

    private Tensor Unary(int op, Tensor? into) =>
        into?.Written(tsr_unary_into(Scope.Current, op, this, into)) ?? new(tsr_unary(Scope.Current, op, this));
}
