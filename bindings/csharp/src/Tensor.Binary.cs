namespace LibTensor;

// Elementwise operations on two operands, either of which may be a number.
public sealed partial class Tensor
{
    /// <summary>a + b.</summary>
    public static Tensor Add(Operand a, Operand b, Tensor? into = null) => Binary(BinaryOp.Add, a, b, into);

    /// <summary>a - b.</summary>
    public static Tensor Subtract(Operand a, Operand b, Tensor? into = null) => Binary(BinaryOp.Subtract, a, b, into);

    /// <summary>a * b.</summary>
    public static Tensor Multiply(Operand a, Operand b, Tensor? into = null) => Binary(BinaryOp.Multiply, a, b, into);

    /// <summary>a / b, which is never an integer division.</summary>
    public static Tensor Divide(Operand a, Operand b, Tensor? into = null) => Binary(BinaryOp.Divide, a, b, into);

    /// <summary>The larger of a and b, or NaN if either is.</summary>
    public static Tensor Maximum(Operand a, Operand b, Tensor? into = null) => Binary(BinaryOp.Maximum, a, b, into);

    /// <summary>The smaller of a and b, or NaN if either is.</summary>
    public static Tensor Minimum(Operand a, Operand b, Tensor? into = null) => Binary(BinaryOp.Minimum, a, b, into);

    /// <summary>The backend that would run an operation in the current context: built-in or oneDNN.</summary>
    public static unsafe Backend BackendFor(BinaryOp op, Tensor a, Tensor b, Tensor? into = null)
    {
        long backend;
        shim_binary_backend(Context.Current, op, a, b, into, &backend);
        return (Backend)backend;
    }

    private static Tensor Binary(BinaryOp op, in Operand a, in Operand b, Tensor? into) => (a.IsNumber, b.IsNumber) switch
    {
        (false, false) => into?.Written(tsr_binary_into(Context.Current, op, a.Tensor, b.Tensor, into))
            ?? new(tsr_binary(Context.Current, op, a.Tensor, b.Tensor)),
        (false, true) => WithNumber(op, a.Tensor, b, 0, into),
        (true, false) => WithNumber(op, b.Tensor, a, TSR_SCALAR_FIRST, into),
        _ => throw new InvalidArgumentException($"{op}: both operands are numbers; one must be a tensor"),
    };

    private static Tensor WithNumber(BinaryOp op, Tensor? x, in Operand number, int flags, Tensor? into) =>
        into?.Written(shim_binary_scalar_into(Context.Current, op, x, number.DType, number.Low, number.High, flags, into))
            ?? new(shim_binary_scalar(Context.Current, op, x, number.DType, number.Low, number.High, flags));
}
