using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace LibTensor;

// Copies and casts, between tensors and to and from managed memory.
public sealed partial class Tensor
{
    // Array.MaxLength, which netstandard2.1 lacks.
    private const int LongestArray = 0x7FFFFFC7;

    /// <summary>
    /// One element as a T, which a floating type rounds and bool takes as whether it is non-zero. A negative index
    /// counts from the end.
    /// </summary>
    /// <exception cref="OutOfRangeException">T cannot hold the element, as byte cannot hold 300, int 2.5 or float 1e300.</exception>
    public unsafe T GetElement<T>(ReadOnlySpan<long> index)
        where T : unmanaged
    {
        DType wanted = Element<T>.DType;
        if (wanted != DType && !Narrowing.AlwaysFits(DType, wanted))
        {
            RequireElementFits(index, wanted);
        }
        (long, long) words;
        shim_get_element(this, index, wanted, (long*)&words);
        return *(T*)&words;
    }

    /// <summary>Overwrites one element, as <see cref="Fill"/> would with a number. A negative index counts from the end.</summary>
    public unsafe void SetElement<T>(ReadOnlySpan<long> index, T value)
        where T : unmanaged
    {
        // First, since a T that has no dtype may not fit the words.
        DType dtype = Element<T>.DType;
        long* words = stackalloc long[2] { 0, 0 };
        *(T*)words = value;
        shim_set_element(index, dtype, words[0], words[1], this);
    }

    /// <summary>The only element. T must match the dtype.</summary>
    public T ToScalar<T>()
        where T : unmanaged
    {
        RequireOneElement();
        T value = default;
        CopyTo(MemoryMarshal.CreateSpan(ref value, 1));
        return value;
    }

    /// <summary>The only element, of any dtype but a complex one, as the nearest double.</summary>
    public double ToDouble()
    {
        RequireOneElement();
        using Tensor wide = Empty(DType.Float64, Shape);
        CopyTo(wide);
        return wide.ToScalar<double>();
    }

    /// <summary>All elements, in row-major order. T must match the dtype.</summary>
    public T[] ToArray<T>()
        where T : unmanaged
    {
        Element<T>.Require(DType);
        var values = new T[SizeUpTo(LongestArray)];
        CopyBitsTo<T>(values);
        return values;
    }

    /// <summary>Copies all elements, in row-major order, to exactly as many. T must match the dtype.</summary>
    public void CopyTo<T>(Span<T> destination)
        where T : unmanaged
    {
        Element<T>.Require(DType);
        CopyBitsTo(destination);
    }

    /// <inheritdoc cref="CopyTo{T}(Span{T})"/>
    public void CopyTo<T>(T[] destination)
        where T : unmanaged => CopyTo(Argument.NotNull(destination, nameof(destination)).AsSpan());

    /// <summary>Copies all elements, unconverted and in row-major order, to exactly as many bytes.</summary>
    public unsafe void CopyBitsTo<T>(Span<T> destination)
        where T : unmanaged
    {
        fixed (T* data = &MemoryMarshal.GetReference(destination))
        {
            tsr_to_buffer(Scope.Current, this, data, Element<T>.Bytes(destination.Length));
        }
    }

    /// <summary>Fills a span with the elements from row-major position <paramref name="first"/> on.</summary>
    public unsafe void ReadElements<T>(long first, Span<T> destination)
        where T : unmanaged
    {
        Element<T>.Require(DType);
        fixed (T* data = &MemoryMarshal.GetReference(destination))
        {
            tsr_read_elements(Scope.Current, this, first, data, Element<T>.Bytes(destination.Length));
        }
    }

    /// <summary>Overwrites the elements from row-major position <paramref name="first"/> on.</summary>
    public unsafe void WriteElements<T>(long first, ReadOnlySpan<T> values)
        where T : unmanaged
    {
        Element<T>.Require(DType);
        fixed (T* data = &MemoryMarshal.GetReference(values))
        {
            tsr_write_elements(Scope.Current, data, Element<T>.Bytes(values.Length), first, this);
        }
    }

    /// <summary>One element, exactly, as a number with no width.</summary>
    internal unsafe Operand NumberAt(ReadOnlySpan<long> index)
    {
        DType widest = Narrowing.Widest(DType);
        long* words = stackalloc long[2];
        shim_get_element(this, index, widest, words);
        return new(widest, words[0], words[1]);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void RequireElementFits(ReadOnlySpan<long> index, DType wanted) => Narrowing.Require(NumberAt(index), wanted, "the element");

    private void RequireOneElement()
    {
        if (Size != 1)
        {
            throw new ShapeMismatchException($"the tensor is {Summary}, which is not one element");
        }
    }

    private int SizeUpTo(int limit) => Size <= limit
        ? (int)Size
        : throw new LimitExceededException($"{Size} elements are more than .NET's limit of {limit}; use ReadElements, or slices");
}
