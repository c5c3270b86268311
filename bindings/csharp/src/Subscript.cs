namespace LibTensor;

/// <summary>
/// One entry between a tensor's square brackets. An integer or an <see cref="Index"/> picks one
/// position and drops the axis. A <see cref="Range"/> keeps part of it, clamped as in NumPy.
/// </summary>
public readonly struct Subscript
{
    internal readonly Kinds Kind;
    internal readonly long Start;
    internal readonly long Stop;
    internal readonly long Step;

    private Subscript(Kinds kind, long start = 0, long stop = 0, long step = 0) =>
        (Kind, Start, Stop, Step) = (kind, start, stop, step);

    internal enum Kinds
    {
        Position,
        Slice,
        NewAxis,
        Ellipsis,
    }

    /// <summary>Inserts an axis of length 1.</summary>
    public static Subscript NewAxis => new(Kinds.NewAxis);

    /// <summary>Stands for all the axes that no other subscript takes.</summary>
    public static Subscript Ellipsis => new(Kinds.Ellipsis);

    /// <summary>One position. A negative one counts from the end.</summary>
    public static implicit operator Subscript(long position) => new(Kinds.Position, position);

    /// <summary>One position.</summary>
    public static implicit operator Subscript(Index index) => Position(index);

    /// <summary>A range of positions.</summary>
    public static implicit operator Subscript(Range range) => Slice(Position(range.Start), Position(range.End));

    /// <summary>Python's <c>start:stop:step</c>. Negative bounds count from the end, and null leaves one out.</summary>
    public static Subscript Slice(long? start = null, long? stop = null, long step = 1) => step < 0
        ? new(Kinds.Slice, start ?? long.MaxValue, stop ?? long.MinValue, step)
        : new(Kinds.Slice, start ?? 0, stop ?? long.MaxValue, step);

    // ^0 lies past the last element, where -0 would be the first.
    private static long Position(Index index) =>
        !index.IsFromEnd ? index.Value : index.Value == 0 ? long.MaxValue : -index.Value;
}
