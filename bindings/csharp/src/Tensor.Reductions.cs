namespace LibTensor;

public sealed partial class Tensor
{
    /// <summary>The sum, which is 64-bit for integers.</summary>
    /// <param name="axis">The axes to reduce; all by default.</param>
    /// <param name="keepDims">Whether those axes stay, with length 1.</param>
    /// <param name="into">A tensor to write the result to and return.</param>
    public Tensor Sum(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_SUM, axis, keepDims, into);

    /// <summary>The product, which is 64-bit for integers.</summary>
    /// <inheritdoc cref="Sum" path="/param"/>
    public Tensor Prod(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_PROD, axis, keepDims, into);

    /// <summary>The mean, which is float64 for integers.</summary>
    /// <inheritdoc cref="Sum" path="/param"/>
    public Tensor Mean(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_MEAN, axis, keepDims, into);

    /// <summary>The largest element, or NaN if there is one.</summary>
    /// <inheritdoc cref="Sum" path="/param"/>
    public Tensor Max(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_MAX, axis, keepDims, into);

    /// <summary>The smallest element, or NaN if there is one.</summary>
    /// <inheritdoc cref="Sum" path="/param"/>
    public Tensor Min(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_MIN, axis, keepDims, into);

    private Tensor Reduce(int op, Axes axes, bool keepDims, Tensor? into)
    {
        int flags = Argument.Flag(keepDims, TSR_KEEP_DIMS);
        return into?.Written(tsr_reduce_into(Context.Current, op, this, axes, flags, into))
            ?? new(tsr_reduce(Context.Current, op, this, axes, flags));
    }
}
