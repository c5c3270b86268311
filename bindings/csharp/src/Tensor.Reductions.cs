namespace LibTensor;

// The reductions that a fused lambda may end in have short overloads, since an expression tree cannot
// leave out an optional argument.
public sealed partial class Tensor
{
    /// <summary>The sum, which is 64-bit for integers.</summary>
    /// <param name="axis">The axes to reduce; all by default.</param>
    /// <param name="keepDims">Whether those axes stay, with length 1.</param>
    /// <param name="into">A tensor to write the result to and return.</param>
    public Tensor Sum(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_SUM, axis, keepDims, into);

    /// <inheritdoc cref="Sum(Axes, bool, Tensor)"/>
    public Tensor Sum() => Sum(Axes.All, false, null);

    /// <inheritdoc cref="Sum(Axes, bool, Tensor)"/>
    public Tensor Sum(Axes axis) => Sum(axis, false, null);

    /// <inheritdoc cref="Sum(Axes, bool, Tensor)"/>
    public Tensor Sum(Axes axis, bool keepDims) => Sum(axis, keepDims, null);

    /// <summary>The product, which is 64-bit for integers.</summary>
    /// <inheritdoc cref="Sum(Axes, bool, Tensor)" path="/param"/>
    public Tensor Prod(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_PROD, axis, keepDims, into);

    /// <inheritdoc cref="Prod(Axes, bool, Tensor)"/>
    public Tensor Prod() => Prod(Axes.All, false, null);

    /// <inheritdoc cref="Prod(Axes, bool, Tensor)"/>
    public Tensor Prod(Axes axis) => Prod(axis, false, null);

    /// <inheritdoc cref="Prod(Axes, bool, Tensor)"/>
    public Tensor Prod(Axes axis, bool keepDims) => Prod(axis, keepDims, null);

    /// <summary>The mean, which is float64 for integers.</summary>
    /// <inheritdoc cref="Sum(Axes, bool, Tensor)" path="/param"/>
    public Tensor Mean(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_MEAN, axis, keepDims, into);

    /// <inheritdoc cref="Mean(Axes, bool, Tensor)"/>
    public Tensor Mean() => Mean(Axes.All, false, null);

    /// <inheritdoc cref="Mean(Axes, bool, Tensor)"/>
    public Tensor Mean(Axes axis) => Mean(axis, false, null);

    /// <inheritdoc cref="Mean(Axes, bool, Tensor)"/>
    public Tensor Mean(Axes axis, bool keepDims) => Mean(axis, keepDims, null);

    /// <summary>The largest element, or NaN if there is one.</summary>
    /// <inheritdoc cref="Sum(Axes, bool, Tensor)" path="/param"/>
    public Tensor Max(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_MAX, axis, keepDims, into);

    /// <inheritdoc cref="Max(Axes, bool, Tensor)"/>
    public Tensor Max() => Max(Axes.All, false, null);

    /// <inheritdoc cref="Max(Axes, bool, Tensor)"/>
    public Tensor Max(Axes axis) => Max(axis, false, null);

    /// <inheritdoc cref="Max(Axes, bool, Tensor)"/>
    public Tensor Max(Axes axis, bool keepDims) => Max(axis, keepDims, null);

    /// <summary>The smallest element, or NaN if there is one.</summary>
    /// <inheritdoc cref="Sum(Axes, bool, Tensor)" path="/param"/>
    public Tensor Min(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_MIN, axis, keepDims, into);

    /// <inheritdoc cref="Min(Axes, bool, Tensor)"/>
    public Tensor Min() => Min(Axes.All, false, null);

    /// <inheritdoc cref="Min(Axes, bool, Tensor)"/>
    public Tensor Min(Axes axis) => Min(axis, false, null);

    /// <inheritdoc cref="Min(Axes, bool, Tensor)"/>
    public Tensor Min(Axes axis, bool keepDims) => Min(axis, keepDims, null);

    /// <summary>Whether any element is non-zero.</summary>
    /// <inheritdoc cref="Sum(Axes, bool, Tensor)" path="/param"/>
    public Tensor Any(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_ANY, axis, keepDims, into);

    /// <inheritdoc cref="Any(Axes, bool, Tensor)"/>
    public Tensor Any() => Any(Axes.All, false, null);

    /// <inheritdoc cref="Any(Axes, bool, Tensor)"/>
    public Tensor Any(Axes axis) => Any(axis, false, null);

    /// <inheritdoc cref="Any(Axes, bool, Tensor)"/>
    public Tensor Any(Axes axis, bool keepDims) => Any(axis, keepDims, null);

    /// <summary>Whether every element is non-zero.</summary>
    /// <inheritdoc cref="Sum(Axes, bool, Tensor)" path="/param"/>
    public Tensor All(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_ALL, axis, keepDims, into);

    /// <inheritdoc cref="All(Axes, bool, Tensor)"/>
    public Tensor All() => All(Axes.All, false, null);

    /// <inheritdoc cref="All(Axes, bool, Tensor)"/>
    public Tensor All(Axes axis) => All(axis, false, null);

    /// <inheritdoc cref="All(Axes, bool, Tensor)"/>
    public Tensor All(Axes axis, bool keepDims) => All(axis, keepDims, null);

    /// <summary>The number of non-zero elements, as int64.</summary>
    /// <inheritdoc cref="Sum(Axes, bool, Tensor)" path="/param"/>
    public Tensor CountNonzero(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_COUNT_NONZERO, axis, keepDims, into);

    /// <inheritdoc cref="CountNonzero(Axes, bool, Tensor)"/>
    public Tensor CountNonzero() => CountNonzero(Axes.All, false, null);

    /// <inheritdoc cref="CountNonzero(Axes, bool, Tensor)"/>
    public Tensor CountNonzero(Axes axis) => CountNonzero(axis, false, null);

    /// <inheritdoc cref="CountNonzero(Axes, bool, Tensor)"/>
    public Tensor CountNonzero(Axes axis, bool keepDims) => CountNonzero(axis, keepDims, null);

    /// <summary>Where the first maximum or NaN lies, counted in row-major order over the reduced axes.</summary>
    /// <inheritdoc cref="Sum(Axes, bool, Tensor)" path="/param"/>
    public Tensor ArgMax(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_ARGMAX, axis, keepDims, into);

    /// <summary>Where the first minimum or NaN lies, counted in row-major order over the reduced axes.</summary>
    /// <inheritdoc cref="Sum(Axes, bool, Tensor)" path="/param"/>
    public Tensor ArgMin(Axes axis = default, bool keepDims = false, Tensor? into = null) => Reduce(TSR_ARGMIN, axis, keepDims, into);

    private Tensor Reduce(int op, Axes axes, bool keepDims, Tensor? into)
    {
        int flags = Argument.Flag(keepDims, TSR_KEEP_DIMS);
        return into?.Written(tsr_reduce_into(Scope.Current, op, this, axes, flags, into))
            ?? new(tsr_reduce(Scope.Current, op, this, axes, flags));
    }
}
