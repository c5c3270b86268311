namespace LibTensor;

/// <summary>Facts about each <see cref="DType"/>.</summary>
public static class DTypeExtensions
{
    // Each new tensor asks for its own.
    private static readonly int[] ItemSizes = [.. Enumerable.Range(0, (int)DType.Complex128 + 1).Select(code => (int)tsr_dtype_size((DType)code))];

    /// <summary>The bytes in one element, or 0 for an unknown dtype.</summary>
    public static int ItemSize(this DType dtype) => (uint)dtype < ItemSizes.Length ? ItemSizes[(int)dtype] : 0;

    /// <summary>NumPy's name, such as "float32", or "" for an unknown dtype.</summary>
    public static string Name(this DType dtype) => tsr_dtype_name(dtype);

    /// <summary>The dtype in which tensors of these two combine, as in NumPy 2, or 0 if either is unknown.</summary>
    public static DType PromoteTypes(this DType dtype, DType other) => tsr_promote_types(dtype, other);
}
