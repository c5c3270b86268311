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
        Holds(Tensor.Subtract(1, 2), [-1L]);
        Holds(Tensor.Divide(1, 2, into: Tensor.FromScalar(0f)), [0.5f]);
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

    public static void TruthsCountsAndPositionsReduce()
    {
        Tensor x = Tensor.From([0, 5, 2, 7, 1, 3], [2, 3]);
        Holds(x.Any(1), [true, true]);
        Holds(x.All(1), [false, true]);
        Holds<long>(x.CountNonzero(), [5]);
        Holds<long>(x.ArgMax(), [3]);
        Holds<long>(x.ArgMin(axis: 1), [0, 1]);
    }

    public static void StatisticsTakeTheirOptions()
    {
        Tensor x = Tensor.From([1, 3, 3]);
        Near(x.Var(), [8.0 / 9]);
        Near(x.Std(correction: 1), [Math.Sqrt(4.0 / 3)]);
        Same([1], x.Var(0, keepDims: true).Shape);
        Holds<long>(x.CumulativeSum(includeInitial: true), [0, 1, 4, 7]);
        Holds<long>(x.CumulativeProd(), [1, 3, 9]);
        Holds(x.Diff(n: 2), [-2]);
        Holds<long>(x.BinCount(minLength: 5), [0, 1, 0, 2, 0]);
        Holds<double>(x.BinCount(weights: x), [0, 1, 0, 6]);
    }

    public static void FourierTransformsTakeTheirOptions()
    {
        Tensor x = Tensor.From([1.0, 2, 3, 4]);
        Near(x.Fft().ViewAsReal(), [10, 0, -2, 2, -2, 0, -2, -2]);
        Near(x.Fft().Ifft().Real(), [1, 2, 3, 4]);
        Near(x.Rfft(norm: FftNorm.Ortho).ViewAsReal(), [5, 0, -1, 1, -1, 0]);
        Near(x.Reshape([2, 2]).Fft(axis: 0, norm: FftNorm.Forward).Real(), [2, 3, -1, -1]);
        Near(x.Rfft(n: 3).Irfft(n: 3, into: x[1..]), [1, 2, 3]);
        Near(x, [1, 1, 2, 3]);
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
        var program = FusedProgram.Compile("a * x", "a", "x");
        long allocated = 0;
        for (int round = 0; round < 2; round++)
        {
            allocated = GC.GetAllocatedBytesForCurrentThread();
            Tensor.Add(x, x, into: result);
            Tensor.Multiply(2, x, into: result);
            x.Abs(into: result);
            x.Sum(axis: 0, into: total);
            x.Clip(0, 9, into: result);
            program.Run([("x", x), ("a", 2)], into: result);
        }
        Equal(allocated, GC.GetAllocatedBytesForCurrentThread());
    }

    public static void AnErrorShowsTheShapes()
    {
        string message = Throws<ShapeMismatchException>(() => _ = Counting(2, 3) + Counting(4)).Message;
        True(message.Contains("[2, 3]") && message.Contains("[4]"), message);
    }
}
