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
        (false, true) => WithNumber(op, a.Tensor, b, 0, into),
        (true, false) => WithNumber(op, b.Tensor, a, TSR_SCALAR_FIRST, into),
        _ => into?.Written(tsr_binary_into(Scope.Current, op, a, b, into)) ?? new(tsr_binary(Scope.Current, op, a, b)),
    };

    private static Tensor WithNumber(int op, Tensor? x, in Operand number, int flags, Tensor? into) =>
        into?.Written(shim_binary_scalar_into(Scope.Current, op, x, number.DType, number.Low, number.High, flags, into))
            ?? new(shim_binary_scalar(Scope.Current, op, x, number.DType, number.Low, number.High, flags));
}
