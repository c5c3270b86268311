using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace LibTensor;

// Copies and casts, between tensors and to and from managed memory.
public sealed partial class Tensor
{
    // Array.MaxLength, which netstandard2.1 lacks.
    private const int LongestArray = 0x7FFFFFC7;

    // So many adjacent elements are copied here, as a crossing would be much of the time.
    private const int MostInShortRun = 1024;

    /// <summary>
    /// One element as a T, which a floating type rounds and bool takes as whether it is non-zero. A negative index
    /// counts from the end.
    /// </summary>
    /// <exception cref="OutOfRangeException">T cannot hold the element, as byte cannot hold 300, int 2.5 or float 1e300.</exception>
    public unsafe T GetElement<T>(ReadOnlySpan<long> index)
        where T : unmanaged
    {
        DType wanted = Element<T>.DType;
        if (wanted == DType && wanted != DType.Bool && TryLocate(index, out long offset))
        {
            using var use = Use.Of(this, "x");
            return ((T*)address)[offset];
        }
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
        if (dtype == DType && dtype != DType.Bool && IsWritable && TryLocate(index, out long offset))
        {
            using var use = Use.Of(this, "target");
            ((T*)address)[offset] = value;
            return;
        }
        (long Low, long High) words = default;
        *(T*)&words = value;
        shim_set_element(index, dtype, words.Low, words.High, this);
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
        if (destination.Length == Size && sizeof(T) == DType.ItemSize() && IsShortRun(0, destination.Length))
        {
            ReadShortRun(0, destination);
            return;
        }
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
        if (IsShortRun(first, destination.Length))
        {
            ReadShortRun(first, destination);
            return;
        }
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
        if (IsWritable && IsShortRun(first, values.Length))
        {
            using var context = Use.OfContext(Scope.Current, "context");
            using var use = Use.Of(this, "result");
            values.CopyTo(new Span<T>((T*)address + first, values.Length));
            return;
        }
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

    private bool IsShortRun(long first, int count) =>
        IsContiguous && DType != DType.Bool && count <= MostInShortRun && first >= 0 && first <= Size - count;

    private unsafe void ReadShortRun<T>(long first, Span<T> destination)
        where T : unmanaged
    {
        // Like any other copy, this is refused in a scope that is canceled.
        using var context = Use.OfContext(Scope.Current, "context");
        using var use = Use.Of(this, "x");
        new ReadOnlySpan<T>((T*)address + first, destination.Length).CopyTo(destination);
    }

    // An element that needs no cast needs no crossing. The library says what is wrong with an index.
    private bool TryLocate(ReadOnlySpan<long> index, out long offset)
    {
        offset = 0;
        if (index.Length != Rank)
        {
            return false;
        }
        for (int axis = 0; axis < index.Length; axis++)
        {
            long length = shapeAndStrides[axis], place = index[axis];
            place += place < 0 ? length : 0;
            if ((ulong)place >= (ulong)length)
            {
                return false;
            }
            offset += place * shapeAndStrides[index.Length + axis];
        }
        return true;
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
