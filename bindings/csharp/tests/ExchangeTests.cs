using System.Diagnostics;

namespace LibTensor.Tests;

internal static class ExchangeTests
{
    public static void AnArchiveKeepsEachArrayUnderItsName()
    {
        using var folder = new TemporaryFolder();
        Dictionary<string, Tensor> arrays = new() { ["größe"] = Counting(3), ["zeros"] = Tensor.Zeros(DType.Float64, [1000]) };
        Tensor.SaveNpz(folder["stored.npz"], arrays);
        Tensor.SaveNpz(folder["deflated.npz"], arrays, compress: true);
        True(new FileInfo(folder["deflated.npz"]).Length < new FileInfo(folder["stored.npz"]).Length / 4);
        Holds(Tensor.LoadNpz(folder["deflated.npz"])["größe"], [0, 1, 2]);
        Holds(Tensor.LoadNpzEntry(folder["stored.npz"], "größe"), [0, 1, 2]);

        var archive = NpzArchive.Open(folder["stored.npz"]);
        True(archive.Names.SequenceEqual(arrays.Keys));
        Equal(1000, archive.Load("zeros").Size);
        Mentions("other", Throws<TensorException>(() => archive.Load("other")));
    }

    public static void AnArchiveMayBeEmptyButNotMissingOrMisnamed()
    {
        using var folder = new TemporaryFolder();
        Tensor.SaveNpz(folder["a.npz"], new Dictionary<string, Tensor>());
        Equal(0, Tensor.LoadNpz(folder["a.npz"]).Count);
        Throws<TensorIOException>(() => NpzArchive.Open(folder["b.npz"]));
        Throws<ArgumentException>(() => Tensor.SaveNpz(folder["a.npz"], new Dictionary<string, Tensor> { ["a\0b"] = Counting(1) }));
    }

    public static void DroppedArchivesAreClosedBeforeDescriptorsRunOut()
    {
        using var folder = new TemporaryFolder();
        using var scope = Scope.Open();
        Tensor.SaveNpz(folder["a.npz"], new Dictionary<string, Tensor>());
        for (int round = 0; round < 30; round++)
        {
            for (int i = 0; i < 50; i++)
            {
                scope.Detach(NpzArchive.Open(folder["a.npz"]));
            }
            using var process = Process.GetCurrentProcess();
            True(process.HandleCount is > 0 and < 1024, $"{process.HandleCount} handles are open");
        }
    }

    public static void MatrixMarketFilesTakeTheirOptions()
    {
        using var folder = new TemporaryFolder();
        string path = folder["a.mtx"];
        Tensor skew = Tensor.From([0.0, -2, 2, 0], [2, 2]);
        skew.SaveMtx(path, MtxSymmetry.SkewSymmetric);
        Equal("%%MatrixMarket matrix array real skew-symmetric", File.ReadLines(path).First());
        Holds<double>(Tensor.LoadMtx(path), [0, -2, 2, 0]);
        SparseTensor.FromDense(skew.Abs()).SaveMtx(path, MtxSymmetry.Symmetric, pattern: true, compress: true);
        Equal(0x1F, File.ReadAllBytes(path)[0]);
        Holds<double>(SparseTensor.LoadMtx(path).ToDense(), [0, 1, 1, 0]);
        (skew * System.Numerics.Complex.ImaginaryOne).SaveMtx(path, MtxSymmetry.Hermitian, compress: true);
        Near(Tensor.LoadMtx(path).Imag(), [0, -2, 2, 0]);
        Throws<InvalidArgumentException>(() => skew.SaveMtx(path, MtxSymmetry.Symmetric));
    }

    public static unsafe void DLPackSharesMemoryPastItsSource()
    {
        int[] values = [1, 2, 3];
        Tensor source = Tensor.Wrap(values, [3]), readOnly = source.BroadcastTo([2, 3]);
        Throws<NotWritableException>(() => readOnly.ToDLPack());
        void* plain = source.ToDLPack(), versioned = readOnly.ToDLPackVersioned();
        source.Dispose();
        readOnly.Dispose();
        CollectAndCompact();
        Tensor.FromDLPack(plain).Fill(7);
        Tensor imported = Tensor.FromDLPackVersioned(versioned);
        Same([7, 7, 7], values);
        Holds(imported[1], [7, 7, 7]);
        True(!imported.IsWritable);
        Throws<InvalidArgumentException>(() => Tensor.FromDLPack(null));
    }
}
