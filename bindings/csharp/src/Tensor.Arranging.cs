namespace LibTensor;

// Copies with the elements joined, moved or repeated.
public sealed partial class Tensor
{
    /// <summary>Joins tensors along an axis that they have. Their dtypes promote.</summary>
    public static Tensor Concat(IEnumerable<Tensor> tensors, int axis = 0) =>
        new(tsr_concat(Scope.Current, Operand.Each(tensors, nameof(tensors)), axis));

    /// <summary>Joins tensors of one shape along a new axis. Their dtypes promote.</summary>
    public static Tensor Stack(IEnumerable<Tensor> tensors, int axis = 0) =>
        new(tsr_stack(Scope.Current, Operand.Each(tensors, nameof(tensors)), axis));

    /// <summary>Moves each element some places on along an axis; those past its end return at its start.</summary>
    public Tensor Roll(long shift, int axis) => new(tsr_roll(Scope.Current, this, shift, axis));

    /// <summary>Copies of the whole tensor, so many along each axis. The last count goes with the last axis.</summary>
    public Tensor Tile(ReadOnlySpan<long> repetitions) => new(tsr_tile(Scope.Current, this, repetitions));

    /// <summary>Each element along an axis several times: one integer for all, or a vector of one for each.</summary>
    public Tensor Repeat(Operand repeats, int axis) => new(tsr_repeat(Scope.Current, this, repeats, axis));

    /// <summary>A copy with a border.</summary>
    /// <param name="widths">The counts before and after each axis in turn, or one such pair or one count for all.</param>
    /// <param name="mode">What fills the border.</param>
    /// <param name="value">The constant, for <see cref="PadMode.Constant"/> alone; 0 by default.</param>
    public Tensor Pad(ReadOnlySpan<long> widths, PadMode mode = PadMode.Constant, Operand? value = null) =>
        new(tsr_pad(Scope.Current, this, widths, (int)mode, value.GetValueOrDefault()));

    /// <summary>A copy with zeros above diagonal k of each matrix in the last two axes.</summary>
    public Tensor Tril(long k = 0) => new(tsr_tril(Scope.Current, this, k));

    /// <summary>A copy with zeros below diagonal k of each matrix in the last two axes.</summary>
    public Tensor Triu(long k = 0) => new(tsr_triu(Scope.Current, this, k));
}
