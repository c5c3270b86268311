namespace LibTensor;

// Sorting and searching. Equal elements keep their order, and indices and counts are int64.
public sealed partial class Tensor
{
    /// <summary>A copy that is stably sorted along an axis. NaN comes last in either direction.</summary>
    public Tensor Sort(int axis = -1, bool descending = false) =>
        new(tsr_sort(Scope.Current, this, axis, Argument.Flag(descending, TSR_DESCENDING)));

    /// <summary>The indices with which <see cref="TakeAlongAxis"/> gives <see cref="Sort"/>.</summary>
    public Tensor ArgSort(int axis = -1, bool descending = false) =>
        new(tsr_argsort(Scope.Current, this, axis, Argument.Flag(descending, TSR_DESCENDING)));

    /// <summary>The k largest or smallest elements along an axis, in order, and their indices. NaN is chosen last.</summary>
    public unsafe (Tensor Values, Tensor Indices) TopK(long k, int axis = -1, bool smallest = false)
    {
        long* made = stackalloc long[2];
        shim_top_k(Scope.Current, this, k, axis, Argument.Flag(smallest, TSR_SMALLEST), made);
        return (new(made[0]), new(made[1]));
    }

    /// <summary>For each value, the place in this ascending vector where it could go.</summary>
    public Tensor SearchSorted(Operand values, SearchSide side = SearchSide.Left) =>
        new(tsr_searchsorted(Scope.Current, this, values, (int)side));

    /// <summary>The distinct elements in ascending order. All NaNs count as one.</summary>
    public Tensor UniqueValues() => new(shim_unique_values(Scope.Current, this));

    /// <summary><see cref="UniqueValues"/>, and how often each occurs.</summary>
    public unsafe (Tensor Values, Tensor Counts) UniqueCounts()
    {
        long* made = stackalloc long[2];
        shim_unique_counts(Scope.Current, this, made);
        return (new(made[0]), new(made[1]));
    }

    /// <summary>
    /// <see cref="UniqueValues"/>; the row-major position where each first occurs; for each element of
    /// this tensor, its place among them; and how often each occurs.
    /// </summary>
    public unsafe (Tensor Values, Tensor Indices, Tensor InverseIndices, Tensor Counts) UniqueAll()
    {
        long* made = stackalloc long[4];
        shim_unique_all(Scope.Current, this, made);
        return (new(made[0]), new(made[1]), new(made[2]), new(made[3]));
    }
}
