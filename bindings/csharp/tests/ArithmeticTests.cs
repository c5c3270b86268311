using System.Numerics;

namespace LibTensor.Tests;

internal static class ArithmeticTests
{
    public static void OperatorsTakeANumberOnEitherSide()
    {
        Tensor x = Tensor.From([2f, 8f]), y = Tensor.From([4f, 1f]);
        Tensor[] results = [x + y, x + 1, 1 + x, x - y, x - 1, 1 - x, x * y, x * 0.5, 0.5f * x, x / y, x / 2, 2 / x, -x];
        float[] expected = [6, 9, 3, 9, 3, 9, -2, 7, 1, 7, -1, -7, 8, 8, 1, 4, 1, 4, 0.5f, 8, 1, 4, 1, 0.25f, -2, -8];
        Same<float>(expected, results.SelectMany(result => result.ToArray<float>()).ToArray());
        Holds<float>(Tensor.Maximum(x, y), [4, 8]);
        Holds<float>(Tensor.Minimum(3, x), [2, 3]);
    }

    public static void NumbersOfEveryTypeStayExact()
    {
        Holds(Tensor.From([1L]) + (long.MaxValue - 1), [long.MaxValue]);
        Holds(ulong.MaxValue - Tensor.From([1UL]), [ulong.MaxValue - 1]);
        Holds(Tensor.From([0L]) + (sbyte)-1 + (byte)2 + (short)-4 + (ushort)8 + uint.MaxValue + true, [uint.MaxValue + 6L]);
        Holds(Tensor.From([2.0]) * new Complex(1, 3), [new Complex(2, 6)]);
        Holds(Tensor.From([2f]) * new Complex64(1, 3), [new Complex64(2, 6)]);
        Throws<OutOfRangeException>(() => _ = Tensor.From([1L]) + ulong.MaxValue);
        Throws<InvalidArgumentException>(() => Tensor.Add(1, 2));
    }

    public static void UnaryOperationsReachTheirKernels()
    {
        Holds(Tensor.From([-4.0, 9.0]).Abs().Sqrt(), [2.0, 3.0]);
        Holds(Tensor.From([new Complex(3, 4)]).Conj(), [new Complex(3, -4)]);
    }

    public static void ReductionsTakeNoAxisOneSeveralOrAll()
    {
        Tensor x = Counting(2, 3);
        Equal(15, x.Sum().ToScalar<long>());
        Holds<long>(x.Sum(axis: 0), [3, 5, 7]);
        Holds<long>(x.Prod(axis: -1), [0, 60]);
        Holds<double>(x.Mean(1), [1, 4]);
        Holds(x.Max([0, 1]), [5]);
        Holds(x.Min(new[] { 1 }), [0, 3]);
        Same([2, 3], x.Sum([]).Shape);
        Same([2, 1], x.Sum(1, keepDims: true).Shape);
        Throws<OutOfRangeException>(() => x.Sum(2));
    }

    public static void IntoWritesToItsTensorAndReturnsIt()
    {
        Tensor x = Tensor.From([1.0, 4.0]), result = Tensor.Zeros(DType.Float64, [2]);
        True(ReferenceEquals(result, Tensor.Add(x, x, into: result)));
        Holds<double>(result, [2, 8]);
        Tensor.Subtract(10, result, into: result);
        Holds<double>(result, [8, 2]);
        x.Sqrt(into: result);
        Holds<double>(result, [1, 2]);
        x.Sum(into: result[0]);
        Holds<double>(result, [5, 2]);
        Throws<ShapeMismatchException>(() => Tensor.Add(x, x, into: Tensor.Zeros(DType.Float64, [3])));
        Throws<NotWritableException>(() => x.Sqrt(into: x.BroadcastTo([2])));
    }

    public static void IntoAllocatesNothing()
    {
        Tensor x = Counting(16), result = Counting(16), total = Tensor.FromScalar(0L);
        long allocated = 0;
        for (int round = 0; round < 2; round++)
        {
            allocated = GC.GetAllocatedBytesForCurrentThread();
            Tensor.Add(x, x, into: result);
            Tensor.Multiply(2, x, into: result);
            x.Abs(into: result);
            x.Sum(axis: 0, into: total);
        }
        Equal(allocated, GC.GetAllocatedBytesForCurrentThread());
    }

    public static void AnErrorShowsTheShapes()
    {
        string message = Throws<ShapeMismatchException>(() => _ = Counting(2, 3) + Counting(4)).Message;
        True(message.Contains("[2, 3]") && message.Contains("[4]"), message);
    }
}
