namespace LibTensor;

/// <summary>
/// A factored matrix, or a batch of them, made by <see cref="Linalg"/>. It is immutable, so any number
/// of threads may use it. It does not depend on its input, nor do the tensors read from it on it.
/// </summary>
public sealed partial class Factor : Resource
{
    private readonly long[] shape;

    /// <summary>Takes over a handle.</summary>
    /// <param name="handle">The new handle.</param>
    /// <param name="input">The matrices or bands that were factored, from which the memory held is estimated.</param>
    /// <param name="fillRows">The bands that pivoting adds to them.</param>
    internal unsafe Factor(long handle, Tensor input, long fillRows = 0)
        : base(handle)
    {
        long* facts = stackalloc long[SHIM_MOST_FACTS];
        Unguarded.shim_factor_describe(handle, facts);
        DType = (DType)facts[SHIM_DTYPE];
        shape = new ReadOnlySpan<long>(facts + SHIM_SHAPE, (int)facts[SHIM_RANK]).ToArray();
        long bytesPerColumn = ((input.Shape[^2] + fillRows) * DType.ItemSize()) + sizeof(long);
        Enlist(Scope.Current, DistinctMatrices(input) * input.Shape[^1] * bytesPerColumn);
    }

    /// <summary>The dtype that the factors are held in.</summary>
    public DType DType { get; }

    /// <summary>The number of axes of the matrices in dense form, batch axes included.</summary>
    public int Rank => shape.Length;

    /// <summary>Their shape, [..., N, N].</summary>
    public ReadOnlySpan<long> Shape => shape;

    /// <summary>The dtype and the shape.</summary>
    public override string ToString() => $"factor of {Tensor.Describe(DType, Shape)}";

    private protected override void ReleaseHandle() => Unguarded.tsr_factor_release(Handle);

    // A matrix that is broadcast is factored once.
    private static long DistinctMatrices(Tensor input)
    {
        long count = 1;
        for (int axis = 0; axis < input.Rank - 2; axis++)
        {
            count *= input.Strides[axis] == 0 ? Math.Min(input.Shape[axis], 1) : input.Shape[axis];
        }
        return count;
    }
}
