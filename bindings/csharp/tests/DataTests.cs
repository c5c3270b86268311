using System.Numerics;

namespace LibTensor.Tests;

internal static class DataTests
{
    public static void EachElementTypeMakesARoundTrip()
    {
        RoundTrip("bool", [true, false]);
        RoundTrip("int8", [sbyte.MinValue, sbyte.MaxValue]);
        RoundTrip("int16", [short.MinValue, short.MaxValue]);
        RoundTrip("int32", [int.MinValue, int.MaxValue]);
        RoundTrip("int64", [long.MinValue + 1, long.MaxValue]);
        RoundTrip("uint8", [byte.MinValue, byte.MaxValue]);
        RoundTrip("uint16", [ushort.MinValue, ushort.MaxValue]);
        RoundTrip("uint32", [uint.MinValue, uint.MaxValue]);
        RoundTrip("uint64", [ulong.MinValue, ulong.MaxValue]);
        RoundTrip("float16", [Half.Epsilon, Half.MaxValue]);
        RoundTrip("float32", [float.Epsilon, float.NaN]);
        RoundTrip("float64", [double.Epsilon, double.NegativeInfinity]);
        RoundTrip("complex64", [new Complex64(1, 2), new Complex64(3, -4)]);
        RoundTrip("complex128", [new Complex(1, 2), new Complex(3, -4)]);
    }

    public static void BFloat16CrossesAsBitsOrByACast()
    {
        ushort[] bits = [0x3FC0, 0xC000];
        Holds(Tensor.FromBits<ushort>(DType.BFloat16, bits, [2]).AsType(DType.Float32), [1.5f, -2f]);
        Tensor.From([1f, 2f]).CastTo(Tensor.WrapBits<ushort>(DType.BFloat16, bits, [2]));
        Same<ushort>([0x3F80, 0x4000], bits);
        Tensor.From([3f, 4f]).AsType(DType.BFloat16).CopyBitsTo<ushort>(bits);
        Same<ushort>([0x4040, 0x4080], bits);
    }

    public static void Complex64ComparesAndConverts()
    {
        var z = (Complex64)new Complex(1.5, -2);
        True(z == new Complex64(1.5f, -2) && z != new Complex64(1.5f, 2) && z.Equals((object)z));
        Equal(new Complex(1.5, -2), z);
        Equal("<1.5; -2>", z.ToString());
    }

    public static void ATensorDescribesItself()
    {
        Tensor x = Tensor.From(new double[,] { { 1, 2, 3 }, { 4, 5, 6 } }).Transpose();
        Same([3, 2], x.Shape);
        Same([1, 3], x.Strides);
        Equal((DType.Float64, 2, 6L, true, false), (x.DType, x.Rank, x.Size, x.IsWritable, x.IsContiguous));
        Holds<double>(x, [1, 4, 2, 5, 3, 6]);
        True(x.Copy().IsContiguous);
    }

    public static void EmptyTensorsCrossBothWays()
    {
        Holds<float>(Tensor.From<float>([], [0, 3]), []);
        Holds<float>(Tensor.From(new float[3, 0]), []);
        Holds<float>(Tensor.Wrap(Memory<float>.Empty, [0]), []);
        Tensor.Zeros(DType.Float32, [0]).WithSpan<float>(span => Equal(0, span.Length));
    }

    public static void ReadingNeedsTheRightTypeAndLength()
    {
        Tensor x = Counting(3);
        Throws<UnsupportedDTypeException>(() => x.ToArray<float>());
        Throws<UnsupportedDTypeException>(() => x.CopyTo(new float[3]));
        Throws<UnsupportedDTypeException>(() => x.ReadElements<float>(0, new float[1]));
        Throws<UnsupportedDTypeException>(() => x.WriteElements<float>(0, [1]));
        Throws<UnsupportedDTypeException>(() => Tensor.From([1m]));
        Throws<UnsupportedDTypeException>(() => Tensor.FromScalar(Complex.One).ToDouble());
        Throws<ShapeMismatchException>(() => x.ToScalar<int>());
        Throws<TensorException>(() => x.CopyTo(new int[2]));
        Throws<TensorException>(() => Tensor.From([1, 2], [3]));
        Throws<TensorException>(() => x.ReadElements<int>(2, new int[2]));
    }

    public static void ATensorPastTwoToThe31IsReachedInPieces()
    {
        const long Size = (1L << 32) + 5;
        Tensor x = Tensor.Zeros(DType.UInt8, [Size]);
        x.WriteElements<byte>(Size - 2, [7, 8]);
        byte[] last = new byte[3];
        x.ReadElements<byte>(Size - 3, last);
        Same<byte>([0, 7, 8], last);
        Equal(7, x[Size - 2].ToScalar<byte>());
        Holds<byte>(x[^2..], [7, 8]);
        Throws<LimitExceededException>(() => x.ToArray<byte>());
        Throws<LimitExceededException>(() => x.WithSpan<byte>(_ => { }));
    }

    public static void TensorsPrintAsInNumPy()
    {
        Tensor x = Counting(2, 2);
        Equal("[[0 1]\n [2 3]]", x.ToString());
        Equal("array([0, 1], dtype=int32)", x[0].Format(repr: true));
        True(Counting(2000).ToString().Contains("...") && !Counting(2000).Format(all: true).Contains("..."));
        x.Dispose();
        Equal("int32 [2, 2], disposed", x.ToString());
    }

    public static void PathsAndMessagesAreUtf8()
    {
        DirectoryInfo folder = Directory.CreateTempSubdirectory();
        try
        {
            string path = Path.Combine(folder.FullName, "données-𝄞.npy");
            True(Throws<TensorIOException>(() => Tensor.LoadNpy(path)).Message.Contains("données-𝄞"));
            Throws<ArgumentException>(() => Counting(3).SaveNpy(path + "\0.txt"));
            Throws<ArgumentException>(() => Counting(3).SaveNpy(path + "\uD834"));
            Counting(3).SaveNpy(path);
            Same<string>([path], Directory.GetFiles(folder.FullName));
            Holds(Tensor.LoadNpy(path), [0, 1, 2]);
            File.WriteAllText(path, "this is no array");
            Throws<BadFormatException>(() => Tensor.LoadNpy(path));
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    public static void PathsMayBeLongerThanWindowsOnceAllowed()
    {
        using var folder = new TemporaryFolder();
        string deep = Directory.CreateDirectory(folder[Path.Combine(new string('a', 150), new string('b', 150))]).FullName;
        Counting(2).SaveNpy(deep + "/x.npy");
        Counting(3).SaveNpy(deep + "/x.npy");
        Same<string>([Path.Combine(deep, "x.npy")], Directory.GetFiles(deep));
        Holds(Tensor.LoadNpy(Path.Combine(deep, "x.npy")), [0, 1, 2]);
    }

    public static void TheAssemblyAndTheLibraryHaveOneVersion()
    {
        Equal(typeof(Tensor).Assembly.GetName().Version!.ToString(3), Library.Version);
        True(Library.InstructionSet is "avx512" or "avx2" or "neon" or "portable");
    }

    public static void TheLowLayerIsNotPublic() =>
        True(typeof(Tensor).Assembly.GetExportedTypes().All(type => type.Namespace == "LibTensor"));

    private static unsafe void RoundTrip<T>(string name, T[] values)
        where T : unmanaged
    {
        Tensor x = Tensor.From(values);
        Equal((name, sizeof(T)), (x.DType.Name(), x.DType.ItemSize()));
        Holds<T>(x, values);
        Holds(Tensor.Wrap(values, [2], [-1], offset: 1), [values[1], values[0]]);
        Equal(values[1], Tensor.FromScalar(values[1]).ToScalar<T>());
    }
}
