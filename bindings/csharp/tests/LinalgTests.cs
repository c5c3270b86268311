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

    public static void ProductsAndNormsTakeTheirOptions()
    {
        Tensor x = Tensor.From([3.0, -4.0]);
        Near(Linalg.VectorNorm(x), [5]);
        Near(Linalg.VectorNorm(Matrix, axis: 0, order: 1), [3, 7]);
        Near(Tensor.Stack(Enum.GetValues<MatrixNormOrder>().Select(order => Linalg.MatrixNorm(Matrix, order))), [Math.Sqrt(30), 7, 5, Math.Sqrt(10) + Math.Sqrt(5), Math.Sqrt(40)]);
        Same([1, 1], Linalg.MatrixNorm(Matrix, keepDims: true).Shape);
        Near(Linalg.Matmul(Matrix, x), [-6, -13]);
        Near(Linalg.Matmul(Matrix, x, adjoint: true, into: x), [2, -7]);
        Equal(Backend.BuiltIn, Linalg.BackendForMatmul(Matrix, Matrix));
    }

    public static void DenseSystemsAreSolvedAndInverted()
    {
        Near(Linalg.Solve(Matrix, Tensor.From([8.0, 9.0])), [1, 2]);
        Near(Linalg.Solve(Matrix, Tensor.From([4.0, 11.0]), adjoint: true), [1, 2]);
        Near(Linalg.Inv(Matrix), [0.8, -0.6, -0.2, 0.4]);
        Near(Linalg.Det(Matrix), [5]);
        var (sign, logAbsDet) = Linalg.Slogdet(Matrix.Flip(0));
        Near(Tensor.Stack([sign, logAbsDet]), [-1, Math.Log(5)]);
        Throws<SingularMatrixException>(() => Linalg.Inv(Matrix * 0));
    }

    public static void BandsConvertMultiplyAndSolve()
    {
        Tensor bands = Linalg.BandedFromDense(Matrix, BandLayout.ByColumn, below: 1, above: 1), x = Tensor.From([1.0, 2.0]);
        Near(bands, [0, 3, 2, 4, 1, 0]);
        Near(Linalg.BandedFromDense(Matrix, BandLayout.ByColumn, below: 1, above: 0), [2, 4, 1, 0]);
        Near(Linalg.BandedToDense(bands, BandLayout.ByColumn, below: 1), [2, 3, 1, 4]);
        Tensor rhs = Linalg.BandedMatmul(bands, BandLayout.ByColumn, 1, x);
        Near(rhs, [8, 9]);
        Near(Linalg.SolveBanded(bands, BandLayout.ByColumn, 1, rhs), [1, 2]);
        Near(Linalg.BandedLu(bands, BandLayout.ByColumn, 1).Solve(rhs), [1, 2]);
        Near(Linalg.SolveTridiagonal(bands[2, ..1], bands[1], bands[0, 1..], rhs), [1, 2]);

        Near(Linalg.BandedMatmul(bands, BandLayout.ByColumn, 1, x, adjoint: true, into: rhs), [4, 11]);
        Near(Linalg.SolveBanded(bands, BandLayout.ByColumn, 1, rhs, adjoint: true, into: x * 0), [1, 2]);
        Near(Linalg.SolveTridiagonal(bands[2, ..1], bands[1], bands[0, 1..], rhs, adjoint: true, into: rhs), [1, 2]);
    }

    public static void EachSolverLetsASingularMatrixThrowGoOnOrGiveNaN()
    {
        // The first matrix is regular, and the second singular but for rounding.
        Tensor batch = Tensor.From([2, 1, 1, 2, 1, 1, 1, Math.BitIncrement(1.0)], [2, 2, 2]), rhs = Tensor.From([3.0, 4.0], [2, 1]);
        Tensor bands = Linalg.BandedFromDense(batch, BandLayout.ByRow, 1, 1), triangle = Linalg.BandedFromDense(batch, BandLayout.ByRow, 1, 0);
        Tensor beside = Tensor.Ones(DType.Float64, [2, 1]), result = Tensor.Empty(DType.Float64, [2, 2, 1]);
        Func<IfSingular, Tensor>[] solvers =
        [
            choice => Linalg.Solve(batch, rhs, ifSingular: choice),
            choice => Linalg.Matmul(Linalg.Inv(batch, choice), rhs),
            choice => Linalg.SolveBanded(bands, BandLayout.ByRow, 1, rhs, ifSingular: choice),
            choice => Linalg.SolveBanded(bands, BandLayout.ByRow, 1, rhs, into: result, ifSingular: choice),
            choice => Linalg.SolveTridiagonal(beside, bands[.., 1], beside, rhs, ifSingular: choice),
            choice => Linalg.SolveTridiagonal(beside, bands[.., 1], beside, rhs, into: result, ifSingular: choice),
            choice => Linalg.Lu(batch, choice).Solve(rhs),
            choice => Linalg.BandedLu(bands, BandLayout.ByRow, 1, choice).Solve(rhs),
            choice => Linalg.Cholesky(batch, ifSingular: choice).Solve(rhs),
            choice => Linalg.BandedCholesky(triangle, BandLayout.ByRow, ifSingular: choice).Solve(rhs),
        ];
        foreach (Func<IfSingular, Tensor> solve in solvers)
        {
            True(Throws<TensorException>(() => solve(IfSingular.Throw)) is SingularMatrixException or NotPositiveDefiniteException);
            Holds(solve(IfSingular.Allow).IsFinite(), [true, true, true, true]);
            Tensor marked = solve(IfSingular.NaN);
            Near(marked[0], [2.0 / 3, 5.0 / 3]);
            Holds(marked[1].IsNaN(), [true, true]);
            Throws<InvalidArgumentException>(() => solve((IfSingular)1));
        }
    }

    public static void AFactorTellsAllAboutItsMatrix()
    {
        Factor lu = Linalg.Lu(Matrix.Flip(0));
        Equal("factor of float64 [2, 2]", lu.ToString());
        Equal(2, lu.Rank);
        Near(lu.Lower(), [1, 0, 0.5, 1]);
        Near(lu.Upper(), [2, 3, 0, 2.5]);
        Holds<long>(lu.Pivots(), [1, 1]);
        Near(lu.Inv(), [-0.6, 0.8, 0.4, -0.2]);
        Near(Tensor.Stack([lu.Det(), lu.Slogdet().Sign, lu.Slogdet().LogAbsDet]), [-5, -1, Math.Log(5)]);
        Near(Linalg.Lu(Tensor.From([1.0, 0, 0, 4], [2, 2])).Rcond(), [0.25]);
        Near(lu.Solve(Tensor.From([5.0, 10.0]), adjoint: true, into: Tensor.Zeros(DType.Float64, [2])), [1, 2]);
    }

    public static void DecompositionsGiveTuplesAndTakeDefaults()
    {
        Tensor a = Tensor.From([2.0, 1, 1, 2], [2, 2]);
        Near(Linalg.Eigh(a).Values, [1, 3]);
        Near(Linalg.Eigvalsh(a, first: -1), [3]);
        Near(Linalg.Svd(a).S, [3, 1]);
        Near(Linalg.Lstsq(a, Tensor.From([3.0, 3])).Solution, [1, 1]);
        Near(Linalg.QrFactor(a, pivot: true).Solve(Tensor.From([3.0, 3])), [1, 1]);
        Throws<InvalidArgumentException>(() => Linalg.Eig(a / 0));
    }

    public static void CholeskyReadsOneTriangle()
    {
        Tensor matrix = Tensor.From([4.0, 2, 99, 10], [2, 2]);
        Near(Linalg.Cholesky(matrix, upper: true).Lower(), [2, 0, 1, 3]);
        Throws<NotPositiveDefiniteException>(() => Linalg.Cholesky(matrix));
        Near(Linalg.BandedCholesky(Tensor.From([4.0, 10, 2, 0], [2, 2]), BandLayout.ByColumn).Det(), [36]);
        Near(Linalg.BandedCholesky(Tensor.From([0.0, 2, 4, 10], [2, 2]), BandLayout.ByColumn, upper: true).Det(), [36]);
    }
}
