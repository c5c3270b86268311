namespace LibTensor;

// Spreads, running totals, differences and counts.
public sealed partial class Tensor
{
    /// <summary>The variance.</summary>
    /// <param name="axis">The axes to reduce; all by default.</param>
    /// <param name="correction">What is taken from the count to give the divisor: 1 for a sample.</param>
    /// <param name="keepDims">Whether those axes stay, with length 1.</param>
    public Tensor Var(Axes axis = default, double correction = 0, bool keepDims = false) =>
        new(tsr_var(Scope.Current, this, axis, correction, Argument.Flag(keepDims, TSR_KEEP_DIMS)));

    /// <summary>The standard deviation.</summary>
    /// <inheritdoc cref="Var" path="/param"/>
    public Tensor Std(Axes axis = default, double correction = 0, bool keepDims = false) =>
        new(tsr_std(Scope.Current, this, axis, correction, Argument.Flag(keepDims, TSR_KEEP_DIMS)));

    /// <summary>Running sums along an axis, 64-bit for integers. <paramref name="includeInitial"/> puts a 0 in front.</summary>
    public Tensor CumulativeSum(int axis = -1, bool includeInitial = false) =>
        new(tsr_cumulative_sum(Scope.Current, this, axis, Argument.Flag(includeInitial, TSR_INCLUDE_INITIAL)));

    /// <summary>Running products along an axis, 64-bit for integers. <paramref name="includeInitial"/> puts a 1 in front.</summary>
    public Tensor CumulativeProd(int axis = -1, bool includeInitial = false) =>
        new(tsr_cumulative_prod(Scope.Current, this, axis, Argument.Flag(includeInitial, TSR_INCLUDE_INITIAL)));

    /// <summary>Differences between neighbours along an axis, taken n times over.</summary>
    public Tensor Diff(long n = 1, int axis = -1) => new(tsr_diff(Scope.Current, this, n, axis));

    /// <summary>How often each value from 0 on occurs in a vector of integers, as int64.</summary>
    /// <param name="weights">A vector to sum, as float64, in place of counting.</param>
    /// <param name="minLength">The least length of the result.</param>
    public Tensor BinCount(Tensor? weights = null, long minLength = 0) => new(tsr_bincount(Scope.Current, this, weights, minLength));
}
