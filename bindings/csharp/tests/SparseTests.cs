namespace LibTensor.Tests;

internal static class SparseTests
{
    private static SparseTensor Sample => SparseTensor.FromCoo(Tensor.From([1, 0, 0, 1], [2, 2]), Tensor.From([6.0, 8.0]), [2, 2]);

    public static void ASparseTensorDescribesItself()
    {
        Equal("sparse float64 [2, 2], 2 stored", Sample.ToString());
        Holds<long>(Sample.Indices(), [1, 0, 0, 1]);
        Holds<double>(Sample.ToDense(), [0, 8, 6, 0]);
        Throws<OutOfRangeException>(() => SparseTensor.FromCoo(Tensor.From([2], [1, 1]), Tensor.From([1.0]), [2]));
    }

    public static void OnlyASumWithADenseTensorIsDense()
    {
        Tensor row = Tensor.From([2.0, 4.0]);
        Holds<double>((row * Sample).Values(), [12, 32]);
        Holds<double>((Sample / row).Values(), [3, 2]);
        Holds<double>(SparseTensor.Combine(BinaryOp.Subtract, Sample, row).Values(), [4, 4]);
        Holds<double>(row + Sample, [2, 12, 8, 4]);
    }

    public static void DenseAndCompressedFormsConvert()
    {
        var (offsets, columns, values) = Sample.ToCsr();
        Holds<long>(offsets, [0, 1, 2]);
        Holds<long>(columns, [1, 0]);
        Holds<double>(values, [8, 6]);
        Holds<double>(SparseTensor.FromCsr(offsets, columns, values, columnCount: 3).ToDense(), [0, 8, 0, 6, 0, 0]);
        Holds<long>(SparseTensor.FromDense(Sample.ToDense()).Indices(), [0, 1, 1, 0]);
    }

    public static void EntriesAreReplacedOrderedAndSummed()
    {
        Holds(Sample.WithValues(Tensor.From([1, 2])).ToDense(), [0, 2, 1, 0]);
        Holds<double>(Sample.WithValues(1).ToDense(), [0, 1, 1, 0]);
        Holds<double>(SparseTensor.FromCoo(Sample.Indices(), 0.5, [2, 2]).Values(), [0.5, 0.5]);
        Holds<double>(Sample.Coalesce().Values(), [8, 6]);
        Holds<double>(Sample.Transpose().ToDense(), [0, 6, 8, 0]);
        Holds<double>(Sample.Sum(axis: 0), [6, 8]);
        Same([1, 1], Sample.Sum(keepDims: true).Shape);
    }

    public static void ASparseMatrixMultipliesADenseOne()
    {
        Tensor x = Tensor.From([1.0, 2.0]);
        Holds<double>(Linalg.Matmul(Sample, x), [16, 6]);
        Holds<double>(Linalg.Matmul(Sample, x, adjoint: true, into: x), [12, 8]);
    }

    public static void ValuesOutliveTheirSparseTensor()
    {
        SparseTensor sparse = Sample;
        Tensor values = sparse.Values();
        sparse.Dispose();
        Holds<double>(values, [6, 8]);
        Throws<ObjectDisposedException>(() => sparse.ToDense());
    }
}
