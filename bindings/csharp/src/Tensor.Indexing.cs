namespace LibTensor;

public sealed partial class Tensor
{
    /// <summary>
    /// A view, by NumPy's basic indexing: <c>x[0]</c>, <c>x[.., 1..]</c>, <c>x[^1, Subscript.NewAxis]</c>.
    /// Assigning broadcasts the value and copies it into that view; for a number, write <c>x[0].Fill(1)</c>.
    /// </summary>
    public Tensor this[params Subscript[] subscripts]
    {
        get
        {
            int skipped = AxesUnderEllipsis(Argument.NotNull(subscripts, nameof(subscripts)));
            int axis = 0;
            Tensor? view = null;
            foreach (Subscript subscript in subscripts)
            {
                if (subscript.Kind == Subscript.Kinds.Ellipsis)
                {
                    axis += skipped;
                    continue;
                }
                using Tensor? previous = view;
                view = (previous ?? this).Apply(subscript, axis);
                axis += subscript.Kind == Subscript.Kinds.Position ? 0 : 1;
            }
            return view ?? View();
        }

        set
        {
            using Tensor view = this[subscripts];
            view.Fill(value);
        }
    }

    /// <summary>
    /// A copy of what a bool mask selects, as in <c>x[x &gt; 0]</c>, or of the slices at integer indices
    /// along the first axis. Assigning writes to those places of this tensor.
    /// </summary>
    public Tensor this[Tensor selector]
    {
        get => IsMask(selector) ? MaskSelect(selector) : Take(selector, axis: 0);

        set
        {
            if (IsMask(selector))
            {
                MaskAssign(selector, value);
            }
            else
            {
                Scatter(selector, value, axis: 0);
            }
        }
    }

    private static bool IsMask(Tensor selector) => Argument.NotNull(selector, nameof(selector)).DType == DType.Bool;

    private Tensor Apply(Subscript subscript, int axis) => subscript.Kind switch
    {
        Subscript.Kinds.Position => Select(axis, subscript.Start),
        Subscript.Kinds.NewAxis => ExpandDims(axis),
        _ => new(tsr_slice(this, axis, subscript.Start, subscript.Stop, subscript.Step), this),
    };

    private int AxesUnderEllipsis(Subscript[] subscripts)
    {
        int taken = 0;
        int ellipses = 0;
        foreach (Subscript subscript in subscripts)
        {
            taken += subscript.Kind is Subscript.Kinds.Position or Subscript.Kinds.Slice ? 1 : 0;
            ellipses += subscript.Kind is Subscript.Kinds.Ellipsis ? 1 : 0;
        }
        if (ellipses > 1)
        {
            throw new InvalidArgumentException($"there are {ellipses} ellipses; only one is allowed");
        }
        return taken <= Rank ? Rank - taken : throw new OutOfRangeException($"{taken} subscripts are too many for {Summary}");
    }
}
