using System.Runtime.InteropServices;

namespace LibTensor;

public sealed partial class Tensor
{
    /// <summary>A tensor of rank 0 that holds one value.</summary>
    public static Tensor FromScalar<T>(T value)
        where T : unmanaged => From<T>(MemoryMarshal.CreateReadOnlySpan(ref value, 1), []);

    /// <summary>Copies values to a new vector.</summary>
    public static Tensor From<T>(ReadOnlySpan<T> values)
        where T : unmanaged => From(values, [values.Length]);

    /// <summary>Copies values, in row-major order, to a new tensor.</summary>
    public static Tensor From<T>(ReadOnlySpan<T> values, ReadOnlySpan<long> shape)
        where T : unmanaged => FromBits(Element<T>.DType, values, shape);

    /// <summary>Copies values to a new vector.</summary>
    public static Tensor From<T>(T[] values)
        where T : unmanaged => From(new ReadOnlySpan<T>(Argument.NotNull(values, nameof(values))));

    /// <summary>Copies values, in row-major order, to a new tensor.</summary>
    public static Tensor From<T>(T[] values, ReadOnlySpan<long> shape)
        where T : unmanaged => From(new ReadOnlySpan<T>(Argument.NotNull(values, nameof(values))), shape);

    /// <summary>Copies a rectangular array to a new matrix.</summary>
    public static unsafe Tensor From<T>(T[,] values)
        where T : unmanaged
    {
        fixed (T* first = Argument.NotNull(values, nameof(values)))
        {
            return FromPinned(Element<T>.DType, first, values.LongLength, [values.GetLength(0), values.GetLength(1)]);
        }
    }

    /// <summary>Copies memory, unconverted, to a new tensor of any dtype: bfloat16 from <see cref="ushort"/>, say.</summary>
    public static unsafe Tensor FromBits<T>(DType dtype, ReadOnlySpan<T> bits, ReadOnlySpan<long> shape)
        where T : unmanaged
    {
        fixed (T* first = &MemoryMarshal.GetReference(bits))
        {
            return FromPinned(dtype, first, bits.Length, shape);
        }
    }

    private static unsafe Tensor FromPinned<T>(DType dtype, T* first, long count, ReadOnlySpan<long> shape)
        where T : unmanaged => new(tsr_from_buffer(Scope.Current, dtype, shape, first, Element<T>.Bytes(count)));
}
