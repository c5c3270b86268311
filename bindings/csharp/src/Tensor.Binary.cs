namespace LibTensor;

// Elementwise operations on two operands, each a tensor or a number.
// `into` is an overload and not an optional parameter, since an expression tree cannot leave one out.
public sealed partial class Tensor
{
    /// <summary>a + b.</summary>
    public static Tensor Add(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Add, a, b, into);

    /// <inheritdoc cref="Add(Operand, Operand, Tensor)"/>
    public static Tensor Add(Operand a, Operand b) => Add(a, b, null);

    /// <summary>a - b.</summary>
    public static Tensor Subtract(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Subtract, a, b, into);

    /// <inheritdoc cref="Subtract(Operand, Operand, Tensor)"/>
    public static Tensor Subtract(Operand a, Operand b) => Subtract(a, b, null);

    /// <summary>a * b.</summary>
    public static Tensor Multiply(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Multiply, a, b, into);

    /// <inheritdoc cref="Multiply(Operand, Operand, Tensor)"/>
    public static Tensor Multiply(Operand a, Operand b) => Multiply(a, b, null);

    /// <summary>a / b, which is never an integer division.</summary>
    public static Tensor Divide(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Divide, a, b, into);

    /// <inheritdoc cref="Divide(Operand, Operand, Tensor)"/>
    public static Tensor Divide(Operand a, Operand b) => Divide(a, b, null);

    /// <summary>a / b, rounded down.</summary>
    public static Tensor FloorDivide(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.FloorDivide, a, b, into);

    /// <inheritdoc cref="FloorDivide(Operand, Operand, Tensor)"/>
    public static Tensor FloorDivide(Operand a, Operand b) => FloorDivide(a, b, null);

    /// <summary>What is left by floor division. As in NumPy, and unlike C#'s % of numbers, it has the sign of b.</summary>
    public static Tensor Remainder(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Remainder, a, b, into);

    /// <inheritdoc cref="Remainder(Operand, Operand, Tensor)"/>
    public static Tensor Remainder(Operand a, Operand b) => Remainder(a, b, null);

    /// <summary>a to the power of b.</summary>
    public static Tensor Pow(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Pow, a, b, into);

    /// <inheritdoc cref="Pow(Operand, Operand, Tensor)"/>
    public static Tensor Pow(Operand a, Operand b) => Pow(a, b, null);

    /// <summary>The larger of a and b, or NaN if either is.</summary>
    public static Tensor Maximum(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Maximum, a, b, into);

    /// <inheritdoc cref="Maximum(Operand, Operand, Tensor)"/>
    public static Tensor Maximum(Operand a, Operand b) => Maximum(a, b, null);

    /// <summary>The smaller of a and b, or NaN if either is.</summary>
    public static Tensor Minimum(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Minimum, a, b, into);

    /// <inheritdoc cref="Minimum(Operand, Operand, Tensor)"/>
    public static Tensor Minimum(Operand a, Operand b) => Minimum(a, b, null);

    /// <summary>The angle of the point whose y is a and whose x is b, in radians.</summary>
    public static Tensor Atan2(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Atan2, a, b, into);

    /// <inheritdoc cref="Atan2(Operand, Operand, Tensor)"/>
    public static Tensor Atan2(Operand a, Operand b) => Atan2(a, b, null);

    /// <summary>sqrt(a * a + b * b), without needless overflow.</summary>
    public static Tensor Hypot(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Hypot, a, b, into);

    /// <inheritdoc cref="Hypot(Operand, Operand, Tensor)"/>
    public static Tensor Hypot(Operand a, Operand b) => Hypot(a, b, null);

    /// <summary>log(exp(a) + exp(b)), without needless overflow.</summary>
    public static Tensor LogAddExp(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.LogAddExp, a, b, into);

    /// <inheritdoc cref="LogAddExp(Operand, Operand, Tensor)"/>
    public static Tensor LogAddExp(Operand a, Operand b) => LogAddExp(a, b, null);

    /// <summary>The magnitude of a with the sign of b.</summary>
    public static Tensor CopySign(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.CopySign, a, b, into);

    /// <inheritdoc cref="CopySign(Operand, Operand, Tensor)"/>
    public static Tensor CopySign(Operand a, Operand b) => CopySign(a, b, null);

    /// <summary>The neighbour of a in the direction of b.</summary>
    public static Tensor NextAfter(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.NextAfter, a, b, into);

    /// <inheritdoc cref="NextAfter(Operand, Operand, Tensor)"/>
    public static Tensor NextAfter(Operand a, Operand b) => NextAfter(a, b, null);

    /// <summary>Whether a equals b, element by element.</summary>
    public static Tensor Equal(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Equal, a, b, into);

    /// <inheritdoc cref="Equal(Operand, Operand, Tensor)"/>
    public static Tensor Equal(Operand a, Operand b) => Equal(a, b, null);

    /// <summary>Whether a differs from b, element by element.</summary>
    public static Tensor NotEqual(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.NotEqual, a, b, into);

    /// <inheritdoc cref="NotEqual(Operand, Operand, Tensor)"/>
    public static Tensor NotEqual(Operand a, Operand b) => NotEqual(a, b, null);

    /// <summary>Whether a is less than b.</summary>
    public static Tensor Less(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Less, a, b, into);

    /// <inheritdoc cref="Less(Operand, Operand, Tensor)"/>
    public static Tensor Less(Operand a, Operand b) => Less(a, b, null);

    /// <summary>Whether a is at most b.</summary>
    public static Tensor LessEqual(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.LessEqual, a, b, into);

    /// <inheritdoc cref="LessEqual(Operand, Operand, Tensor)"/>
    public static Tensor LessEqual(Operand a, Operand b) => LessEqual(a, b, null);

    /// <summary>Whether a is greater than b.</summary>
    public static Tensor Greater(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.Greater, a, b, into);

    /// <inheritdoc cref="Greater(Operand, Operand, Tensor)"/>
    public static Tensor Greater(Operand a, Operand b) => Greater(a, b, null);

    /// <summary>Whether a is at least b.</summary>
    public static Tensor GreaterEqual(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.GreaterEqual, a, b, into);

    /// <inheritdoc cref="GreaterEqual(Operand, Operand, Tensor)"/>
    public static Tensor GreaterEqual(Operand a, Operand b) => GreaterEqual(a, b, null);

    /// <summary>Whether both a and b are non-zero.</summary>
    public static Tensor LogicalAnd(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.LogicalAnd, a, b, into);

    /// <inheritdoc cref="LogicalAnd(Operand, Operand, Tensor)"/>
    public static Tensor LogicalAnd(Operand a, Operand b) => LogicalAnd(a, b, null);

    /// <summary>Whether a or b is non-zero.</summary>
    public static Tensor LogicalOr(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.LogicalOr, a, b, into);

    /// <inheritdoc cref="LogicalOr(Operand, Operand, Tensor)"/>
    public static Tensor LogicalOr(Operand a, Operand b) => LogicalOr(a, b, null);

    /// <summary>Whether exactly one of a and b is non-zero.</summary>
    public static Tensor LogicalXor(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.LogicalXor, a, b, into);

    /// <inheritdoc cref="LogicalXor(Operand, Operand, Tensor)"/>
    public static Tensor LogicalXor(Operand a, Operand b) => LogicalXor(a, b, null);

    /// <summary>The bits that are set in both a and b.</summary>
    public static Tensor BitwiseAnd(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.BitwiseAnd, a, b, into);

    /// <inheritdoc cref="BitwiseAnd(Operand, Operand, Tensor)"/>
    public static Tensor BitwiseAnd(Operand a, Operand b) => BitwiseAnd(a, b, null);

    /// <summary>The bits that are set in a or b.</summary>
    public static Tensor BitwiseOr(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.BitwiseOr, a, b, into);

    /// <inheritdoc cref="BitwiseOr(Operand, Operand, Tensor)"/>
    public static Tensor BitwiseOr(Operand a, Operand b) => BitwiseOr(a, b, null);

    /// <summary>The bits that are set in exactly one of a and b.</summary>
    public static Tensor BitwiseXor(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.BitwiseXor, a, b, into);

    /// <inheritdoc cref="BitwiseXor(Operand, Operand, Tensor)"/>
    public static Tensor BitwiseXor(Operand a, Operand b) => BitwiseXor(a, b, null);

    /// <summary>a shifted left by b bits. A count outside the dtype's width shifts every bit out.</summary>
    public static Tensor BitwiseLeftShift(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.BitwiseLeftShift, a, b, into);

    /// <inheritdoc cref="BitwiseLeftShift(Operand, Operand, Tensor)"/>
    public static Tensor BitwiseLeftShift(Operand a, Operand b) => BitwiseLeftShift(a, b, null);

    /// <summary>a shifted right by b bits, keeping its sign. A count outside the dtype's width shifts every bit out.</summary>
    public static Tensor BitwiseRightShift(Operand a, Operand b, Tensor? into) => Binary(BinaryOp.BitwiseRightShift, a, b, into);

    /// <inheritdoc cref="BitwiseRightShift(Operand, Operand, Tensor)"/>
    public static Tensor BitwiseRightShift(Operand a, Operand b) => BitwiseRightShift(a, b, null);

    /// <summary>The backend that would run an operation in the current context: built-in or oneDNN.</summary>
    public static unsafe Backend BackendFor(BinaryOp op, Tensor a, Tensor b, Tensor? into = null)
    {
        long backend;
        shim_binary_backend(Scope.Current, op, a, b, into, &backend);
        return (Backend)backend;
    }

    private static Tensor Binary(BinaryOp op, in Operand a, in Operand b, Tensor? into) => (a.IsNumber, b.IsNumber) switch
    {
        (false, false) => into?.Written(tsr_binary_into(Scope.Current, op, a.Tensor, b.Tensor, into))
            ?? new(tsr_binary(Scope.Current, op, a.Tensor, b.Tensor)),
        (false, true) => WithNumber(op, a.Tensor, b, 0, into),
        (true, false) => WithNumber(op, b.Tensor, a, TSR_SCALAR_FIRST, into),
        _ => OfNumbers(op, a, b, into),
    };

    private static Tensor WithNumber(BinaryOp op, Tensor? x, in Operand number, int flags, Tensor? into) =>
        into?.Written(shim_binary_scalar_into(Scope.Current, op, x, number.DType, number.Low, number.High, flags, into))
            ?? new(shim_binary_scalar(Scope.Current, op, x, number.DType, number.Low, number.High, flags));

    private static Tensor OfNumbers(BinaryOp op, in Operand a, in Operand b, Tensor? into)
    {
        using var context = Use.OfContext(Scope.Current, "context");
        using var first = OperandUse.Of(a, nameof(a));
        using var second = OperandUse.Of(b, nameof(b));
        using var result = Use.OfOptional(into, nameof(into));
        return into?.Written(Errors.Check(Unguarded.tsr_binary_into(context.Handle, (int)op, first.Handle, second.Handle, result.Handle)))
            ?? new(Errors.Check(Unguarded.tsr_binary(context.Handle, (int)op, first.Handle, second.Handle)));
    }
}
