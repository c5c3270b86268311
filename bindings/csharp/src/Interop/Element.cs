using System.Numerics;

namespace LibTensor.Interop;

/// <summary>The dtype that a .NET type stands for.</summary>
internal static class Element<T>
    where T : unmanaged
{
    private static readonly DType? Match = default(T) switch
    {
        bool => DType.Bool,
        sbyte => DType.Int8,
        short => DType.Int16,
        int => DType.Int32,
        long => DType.Int64,
        byte => DType.UInt8,
        ushort => DType.UInt16,
        uint => DType.UInt32,
        ulong => DType.UInt64,
        float => DType.Float32,
        double => DType.Float64,
        Complex64 => DType.Complex64,
        Complex => DType.Complex128,
        // By name, so that the netstandard build takes Half on the runtimes that have it.
        _ => typeof(T).FullName == "System.Half" ? DType.Float16 : null,
    };

    public static DType DType => Match ?? throw new UnsupportedDTypeException($"no dtype has elements of {typeof(T)}");

    public static unsafe long Bytes(long count) => checked(count * sizeof(T));

    public static void Require(DType dtype)
    {
        if (dtype != DType)
        {
            throw new UnsupportedDTypeException(
                $"the tensor holds {dtype.Name()}, but {typeof(T)} is {DType.Name()}; convert it with AsType");
        }
    }
}
