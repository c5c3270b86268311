namespace LibTensor.Interop;

/// <summary>An operand's handle for one call: a tensor that is held in use, or a number that is freed afterwards.</summary>
internal readonly struct OperandUse : IDisposable
{
    private readonly Tensor? tensor;
    private readonly bool isFavoured;

    private OperandUse(Tensor? tensor, long handle, bool isFavoured = false) =>
        (this.tensor, Handle, this.isFavoured) = (tensor, handle, isFavoured);

    public long Handle { get; }

    public static OperandUse Of(in Operand operand, string name)
    {
        if (operand.IsNumber)
        {
            return new(null, shim_number(Scope.Current, operand.DType, operand.Low, operand.High));
        }
        Tensor tensor = Argument.NotNull(operand.Tensor, name);
        return new(tensor, tensor.Handle, tensor.BeginUse());
    }

    public static OperandUse OfOptional(in Operand operand, string name) => operand.IsNull ? default : Of(operand, name);

    public void Dispose()
    {
        if (tensor is not null)
        {
            tensor.EndUse(isFavoured);
        }
        else if (Handle != 0)
        {
            Unguarded.tsr_release(Handle);
        }
    }
}
