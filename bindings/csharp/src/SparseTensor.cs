namespace LibTensor;

/// <summary>
/// An immutable list of coordinates and values. Coordinates may come in any order and repeat; every operation
/// takes repeats as their sum. In operations with a dense tensor, only the dense side broadcasts.
/// </summary>
public sealed partial class SparseTensor : Resource
{
    private readonly long[] shape;

    internal unsafe SparseTensor(long handle)
        : base(handle)
    {
        long* facts = stackalloc long[SHIM_MOST_FACTS];
        Unguarded.shim_sparse_describe(handle, facts);
        DType = (DType)facts[SHIM_DTYPE];
        Count = facts[SHIM_SIZE];
        shape = new ReadOnlySpan<long>(facts + SHIM_SHAPE, (int)facts[SHIM_RANK]).ToArray();
        Enlist(Scope.Current, Count * (DType.ItemSize() + (Rank * sizeof(long))));
    }

    /// <summary>The type of the values.</summary>
    public DType DType { get; }

    /// <summary>The number of axes.</summary>
    public int Rank => shape.Length;

    /// <summary>The length of each axis.</summary>
    public ReadOnlySpan<long> Shape => shape;

    /// <summary>The number of stored entries.</summary>
    public long Count { get; }

    /// <summary>The ordinary sum, which is dense.</summary>
    public static Tensor operator +(SparseTensor sparse, Tensor dense) => new(tsr_sparse_plus_dense(Scope.Current, sparse, dense));

    /// <summary>The ordinary sum, which is dense.</summary>
    public static Tensor operator +(Tensor dense, SparseTensor sparse) => sparse + dense;

    /// <summary>Each stored value times the dense element at its place.</summary>
    public static SparseTensor operator *(SparseTensor sparse, Tensor dense) => Combine(BinaryOp.Multiply, sparse, dense);

    /// <summary>Each stored value times the dense element at its place.</summary>
    public static SparseTensor operator *(Tensor dense, SparseTensor sparse) => sparse * dense;

    /// <summary>Each stored value divided by the dense element at its place.</summary>
    public static SparseTensor operator /(SparseTensor sparse, Tensor dense) => Combine(BinaryOp.Divide, sparse, dense);

    /// <summary>The dtype, the shape and the number of stored entries.</summary>
    public override string ToString() => $"sparse {Tensor.Describe(DType, Shape)}, {Count} stored";

    private protected override void ReleaseHandle() => Unguarded.tsr_sparse_release(Handle);
}
