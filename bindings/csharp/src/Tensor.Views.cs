namespace LibTensor;

// A view shares its source's memory, may outlive it, and is read-only if its source is.
public sealed partial class Tensor
{
    /// <summary>A view of the whole tensor, with a lifetime of its own.</summary>
    public Tensor View()
    {
        tsr_retain(this);
        return new(Handle, this);
    }

    /// <summary>The same elements, in row-major order, in another shape: a view where strides allow, else a copy.</summary>
    /// <param name="shape">The new shape, in which one length may be -1.</param>
    /// <param name="allowCopy">Whether to copy, or else to throw, when no view can be made.</param>
    public Tensor Reshape(ReadOnlySpan<long> shape, bool allowCopy = true) =>
        new(tsr_reshape(Scope.Current, this, shape, Argument.Flag(!allowCopy, TSR_NO_COPY)), this, mayBeCopy: true);

    /// <summary>A view whose axis i is axis <c>axes[i]</c> of this one. By default the axes are reversed.</summary>
    public Tensor Transpose(Axes axes = default) => new(tsr_permute(this, axes), this);

    /// <summary>A read-only view of a shape that this broadcasts to.</summary>
    public Tensor BroadcastTo(ReadOnlySpan<long> shape) => new(tsr_broadcast_to(this, shape), this);

    /// <summary>A view without the given axes, which must have length 1. By default, without all that do.</summary>
    public Tensor Squeeze(Axes axis = default) => new(tsr_squeeze(this, axis), this);

    /// <summary>A view with a new axis of length 1.</summary>
    public Tensor ExpandDims(int axis) => new(tsr_unsqueeze(this, axis), this);

    /// <summary>A view of one position along an axis, which is dropped. A negative index counts from the end.</summary>
    public Tensor Select(int axis, long index) => new(tsr_select(this, axis, index), this);

    /// <summary>A view of Python's <c>start:stop:step</c> along one axis.</summary>
    public Tensor Slice(int axis, long? start = null, long? stop = null, long step = 1) =>
        Apply(Subscript.Slice(start, stop, step), axis);

    /// <summary>A view with the order of the elements reversed along the given axes; by default, along all.</summary>
    public Tensor Flip(Axes axis = default) => new(tsr_flip(this, axis), this);

    /// <summary>A read-only view of every window along an axis. That axis counts the windows, and a new last one runs through each.</summary>
    public Tensor SlidingWindowView(long length, int axis = -1) => new(tsr_sliding_window_view(this, axis, length), this);

    /// <summary>A view of the real parts; of a real tensor, all of it.</summary>
    public Tensor Real() => new(tsr_real(this), this);

    /// <summary>A view of the imaginary parts; of a real tensor, read-only zeros.</summary>
    public Tensor Imag() => new(tsr_imag(this), this);

    /// <summary>A view of complex numbers as real ones, with a new last axis of length 2.</summary>
    public Tensor ViewAsReal() => new(tsr_view_as_real(this), this);

    /// <summary>A view of float32 or float64 pairs as complex numbers. The last axis must have length 2 and stride 1.</summary>
    public Tensor ViewAsComplex() => new(tsr_view_as_complex(this), this);
}
