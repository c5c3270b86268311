using System.Numerics;

namespace LibTensor.Tests;

internal static class ViewTests
{
    public static void IndicesAndRangesSelectAsInNumPy()
    {
        Tensor x = Counting(3, 4);
        Holds(x[1], [4, 5, 6, 7]);
        Holds(x[^1, -2], [10]);
        Holds(x[.., 1], [1, 5, 9]);
        Holds(x[1.., ^3..^1], [5, 6, 9, 10]);
        Holds(x[0, 2..99], [2, 3]);
        Holds(x[Subscript.Slice(step: -2), 0], [8, 0]);
        Holds(x.Slice(1, start: 2, step: -1)[0], [2, 1, 0]);
        Same([0, 4], x[^0..].Shape);
        Throws<OutOfRangeException>(() => _ = x[^0]);
        Throws<OutOfRangeException>(() => _ = x[3]);
        Throws<OutOfRangeException>(() => _ = x[0, 0, 0]);
    }

    public static void AnEllipsisTakesTheRemainingAxes()
    {
        Tensor x = Counting(2, 3, 4);
        Same([2, 3], x[Subscript.Ellipsis, 0].Shape);
        Same([1, 3, 2, 1], x[Subscript.NewAxis, 0, Subscript.Ellipsis, ..2, Subscript.NewAxis].Shape);
        Throws<InvalidArgumentException>(() => _ = x[Subscript.Ellipsis, Subscript.Ellipsis]);
        x[Subscript.Ellipsis].Dispose();
        Equal(276, x.Sum().ToDouble());
    }

    public static void AssigningToAnIndexCopiesIntoIt()
    {
        Tensor x = Counting(2, 3);
        x[.., 0] = Tensor.From([7, 8]);
        x[1] += 10;
        x[0, 1..] = Tensor.FromScalar(-1);
        Holds(x, [7, -1, -1, 18, 14, 15]);
    }

    public static void AxesCanBeMovedAddedAndDropped()
    {
        Tensor x = Counting(2, 1, 3);
        Same([1, 3, 2], x.Transpose([1, 2, 0]).Shape);
        Same([2, 3], x.Squeeze().Shape);
        Same([2, 3, 1], x.ExpandDims(-1).Squeeze(1).Shape);
        Holds(x.Transpose().Reshape([-1]), [0, 3, 1, 4, 2, 5]);
        Throws<TensorException>(() => x.Transpose().Reshape([-1], allowCopy: false));
        Throws<TensorException>(() => x.Reshape(new long[1000]));
    }

    public static void FlipsAndWindowsShareMemoryAndOutliveTheirSource()
    {
        Tensor x = Counting(2, 3), flipped = x.Flip(), mirrored = x.Flip(1), windows = x.SlidingWindowView(2);
        x[0].Fill(9);
        x.Dispose();
        Holds(flipped, [5, 4, 3, 9, 9, 9]);
        Holds(mirrored, [9, 9, 9, 5, 4, 3]);
        Holds(windows[1], [3, 4, 4, 5]);
        Throws<NotWritableException>(() => windows.Fill(0));
    }

    public static void ComplexViewsShareMemory()
    {
        double[] parts = [1, 2, 3, 4];
        Tensor z = Tensor.Wrap(parts, [2, 2]).ViewAsComplex();
        parts[3] = 5;
        Holds(z, [new Complex(1, 2), new Complex(3, 5)]);
        Holds<double>(z.Real(), [1, 3]);
        Holds<double>(z.Imag(), [2, 5]);
        Holds<double>(z.ViewAsReal(), parts);
    }
}
