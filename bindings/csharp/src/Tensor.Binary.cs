namespace LibTensor;

public sealed partial class Tensor
{
    /// <summary>The backend that would run an operation in the current context: built-in or oneDNN.</summary>
    public static unsafe Backend BackendFor(BinaryOp op, Tensor a, Tensor b, Tensor? into = null)
    {
        long backend;
        shim_binary_backend(Scope.Current, (int)op, a, b, into, &backend);
        return (Backend)backend;
    }

    // A number beside a tensor needs no handle of its own.
    private static Tensor Binary(int op, in Operand a, in Operand b, Tensor? into) => (a.IsNumber, b.IsNumber) switch
    {
        (false, false) => OfTensors(op, a.Tensor, b.Tensor, into),
        (false, true) => WithNumber(op, a.Tensor, b, 0, into),
        (true, false) => WithNumber(op, b.Tensor, a, TSR_SCALAR_FIRST, into),
        _ => into?.Written(tsr_binary_into(Scope.Current, op, a, b, into)) ?? new(tsr_binary(Scope.Current, op, a, b)),
    };

    // Short calls notice the cost of passing tensors as operands.
    private static Tensor OfTensors(int op, Tensor? a, Tensor? b, Tensor? into)
    {
        using var context = Use.OfContext(Scope.Current, "context");
        using var first = Use.Of(a, nameof(a));
        using var second = Use.Of(b, nameof(b));
        using var result = Use.OfOptional(into, "result");
        return into?.Written(Errors.Check(Unguarded.tsr_binary_into(context.Handle, op, first.Handle, second.Handle, result.Handle)))
            ?? new(Errors.Check(Unguarded.tsr_binary(context.Handle, op, first.Handle, second.Handle)));
    }

    private static Tensor WithNumber(int op, Tensor? x, in Operand number, int flags, Tensor? into) =>
        into?.Written(shim_binary_scalar_into(Scope.Current, op, x, number.DType, number.Low, number.High, flags, into))
            ?? new(shim_binary_scalar(Scope.Current, op, x, number.DType, number.Low, number.High, flags));
}
