namespace LibTensor;

// A view shares its source's memory, may outlive it, and is read-only if its source is.
public sealed partial class Tensor
{
    /// <summary>A view of the whole tensor, with a lifetime of its own.</summary>
    public Tensor View()
    {
        tsr_retain(this);
        return new(Handle, this);
    }

    /// <summary>A view of Python's <c>start:stop:step</c> along one axis.</summary>
    public Tensor Slice(int axis, long? start = null, long? stop = null, long step = 1) =>
        Apply(Subscript.Slice(start, stop, step), axis);
}
