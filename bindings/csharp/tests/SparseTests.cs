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

    public static void ValuesOutliveTheirSparseTensor()
    {
        SparseTensor sparse = Sample;
        Tensor values = sparse.Values();
        sparse.Dispose();
        Holds<double>(values, [6, 8]);
        Throws<ObjectDisposedException>(() => sparse.ToDense());
    }
}
