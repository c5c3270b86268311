namespace LibTensor;

// Choosing elements by a condition, bounds, indices or a mask. Indices may have any integer dtype, and
// a negative one counts from the end.
public sealed partial class Tensor
{
    /// <summary>The elements of a where the condition holds, and of b elsewhere.</summary>
    public static Tensor Where(Operand condition, Operand a, Operand b, Tensor? into)
    {
        using var context = Use.OfContext(Scope.Current, "context");
        using var test = OperandUse.Of(condition, nameof(condition));
        using var first = OperandUse.Of(a, nameof(a));
        using var second = OperandUse.Of(b, nameof(b));
        using var result = Use.OfOptional(into, nameof(into));
        return into?.Written(Errors.Check(Unguarded.tsr_where_into(context.Handle, test.Handle, first.Handle, second.Handle, result.Handle)))
            ?? new(Errors.Check(Unguarded.tsr_where(context.Handle, test.Handle, first.Handle, second.Handle)));
    }

    /// <inheritdoc cref="Where(Operand, Operand, Operand, Tensor)"/>
    public static Tensor Where(Operand condition, Operand a, Operand b) => Where(condition, a, b, null);

    /// <summary>Each element raised to low and then lowered to high. A null bound is no bound.</summary>
    public Tensor Clip(Operand? low = null, Operand? high = null, Tensor? into = null) =>
        into?.Written(tsr_clip_into(Scope.Current, this, low.GetValueOrDefault(), high.GetValueOrDefault(), into))
            ?? new(tsr_clip(Scope.Current, this, low.GetValueOrDefault(), high.GetValueOrDefault()));

    /// <inheritdoc cref="Clip(Operand?, Operand?, Tensor)"/>
    public Tensor Clip(Operand? low, Operand? high) => Clip(low, high, null);

    /// <summary>The slices at the indices along an axis, which the axes of the indices replace.</summary>
    public Tensor Take(Tensor indices, int axis) => new(tsr_take(Scope.Current, this, indices, axis));

    /// <summary>Writes values to the slices that <see cref="Take"/> would read. Where an index repeats, the last value stays.</summary>
    public void Scatter(Tensor indices, Operand values, int axis) => tsr_scatter(Scope.Current, indices, values, axis, this);

    /// <summary>Adds values to the slices that <see cref="Take"/> would read, once for each time that an index occurs.</summary>
    public void ScatterAdd(Tensor indices, Operand values, int axis) => tsr_scatter_add(Scope.Current, indices, values, axis, this);

    /// <summary>Looks up each lane of the indices in the same lane of this tensor. They have one rank, and their other axes broadcast.</summary>
    public Tensor TakeAlongAxis(Tensor indices, int axis = -1) => new(tsr_take_along_axis(Scope.Current, this, indices, axis));

    /// <summary>Writes values to the elements that <see cref="TakeAlongAxis"/> would read.</summary>
    public void PutAlongAxis(Tensor indices, Operand values, int axis = -1) => tsr_put_along_axis(Scope.Current, indices, values, axis, this);

    /// <summary>A copy of what a bool mask selects. It has the shape of this tensor's first axes, which become one.</summary>
    public Tensor MaskSelect(Tensor mask) => new(tsr_mask_select(Scope.Current, this, mask));

    /// <summary>Writes a number or a broadcast tensor to what <see cref="MaskSelect"/> would read.</summary>
    public void MaskAssign(Tensor mask, Operand values) => tsr_mask_assign(Scope.Current, mask, values, this);

    /// <summary>The indices of the non-zero elements, in row-major order, as int64 [rank, count].</summary>
    public Tensor Nonzero() => new(tsr_nonzero(Scope.Current, this));
}
