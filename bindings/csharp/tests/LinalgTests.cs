namespace LibTensor.Tests;

internal static class LinalgTests
{
    private static Tensor Matrix => Tensor.From(new double[,] { { 2, 3 }, { 1, 4 } });

    public static void EachOptionSelectsItsTriangle()
    {
        Tensor rhs = Tensor.From([4.0, 8.0]);
        Holds<double>(Linalg.SolveTriangular(Matrix, rhs), [2, 1.5]);
        Holds<double>(Linalg.SolveTriangular(Matrix, rhs, upper: true), [-1, 2]);
        Holds<double>(Linalg.SolveTriangular(Matrix, rhs, adjoint: true), [1, 2]);
        Linalg.SolveTriangular(Matrix, rhs, unitDiagonal: true, into: rhs);
        Holds<double>(rhs, [4, 4]);
    }

    public static void BandsSolveInEitherLayout()
    {
        Tensor rhs = Tensor.From([4.0, 8.0]);
        Holds<double>(Linalg.SolveBandedTriangular(Tensor.From([2, 4, double.NaN, 1], [2, 2]), BandLayout.ByRow, rhs), [2, 1.5]);
        Linalg.SolveBandedTriangular(Tensor.From([double.NaN, 3, 2, 4], [2, 2]), BandLayout.ByColumn, rhs, upper: true, into: rhs);
        Holds<double>(rhs, [-1, 2]);
        Throws<InvalidArgumentException>(() => Linalg.SolveBandedTriangular(Matrix, default, rhs));
    }

    public static void AZeroPivotIsSingular() =>
        Throws<SingularMatrixException>(() => Linalg.SolveTriangular(Matrix * 0, Tensor.From([1.0, 1.0])));

    public static void DiagonalsAreReadAndReplaced()
    {
        Holds<double>(Linalg.DiagPart(Matrix, -1, 1, BandLayout.LeftLeft), [3, 0, 2, 4, 1, 0]);
        Holds<double>(Linalg.DiagPart(Matrix, -1, 1, BandLayout.RightRight), [0, 3, 2, 4, 0, 1]);
        Holds<double>(Linalg.SetDiag(Matrix, Tensor.From([9.0, 8, 7, 6], [2, 2]), 0, 1, BandLayout.ByRow), [7, 9, 1, 6]);
    }
}
