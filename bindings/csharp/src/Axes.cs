using System.Runtime.CompilerServices;

namespace LibTensor;

/// <summary>
/// One axis, written <c>0</c>; several, written <c>[0, 2]</c>; or, by default, all of them. A
/// negative axis counts from the last.
/// </summary>
[CollectionBuilder(typeof(Axes), nameof(Of))]
public readonly struct Axes
{
    // A single axis needs no array.
    internal readonly int One;
    internal readonly int[]? Many;
    private readonly bool isOne;

    private Axes(int one) => (One, isOne) = (one, true);

    private Axes(int[] many) => Many = many;

    /// <summary>Every axis.</summary>
    public static Axes All => default;

    internal int Count => isOne ? 1 : Many?.Length ?? TSR_ALL_AXES;

    /// <summary>One axis.</summary>
    public static implicit operator Axes(int axis) => new(axis);

    /// <inheritdoc cref="Of"/>
    public static implicit operator Axes(int[] axes) => Of(Argument.NotNull(axes, nameof(axes)));

    /// <summary>The listed axes. An empty list means none, not all.</summary>
    public static Axes Of(ReadOnlySpan<int> axes) => new(axes.ToArray());

    /// <summary>Goes through the listed axes; <see cref="All"/> lists none.</summary>
    public IEnumerator<int> GetEnumerator() => ((IEnumerable<int>)(isOne ? [One] : Many ?? [])).GetEnumerator();
}
