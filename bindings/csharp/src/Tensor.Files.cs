namespace LibTensor;

public sealed partial class Tensor
{
    /// <summary>Reads a NumPy .npy file.</summary>
    public static Tensor LoadNpy(string path) => new(tsr_load_npy(Scope.Current, path));

    /// <summary>Writes a NumPy .npy file. A save that fails leaves the old file whole.</summary>
    public void SaveNpy(string path) => tsr_save_npy(Scope.Current, path, this);

    /// <summary>Reads every array of a NumPy .npz archive. To read only some, use <see cref="NpzArchive"/>.</summary>
    public static Dictionary<string, Tensor> LoadNpz(string path)
    {
        using var archive = NpzArchive.Open(path);
        Dictionary<string, Tensor> arrays = [];
        try
        {
            foreach (string name in archive.Names.Distinct())
            {
                arrays.Add(name, archive.Load(name));
            }
            return arrays;
        }
        catch
        {
            foreach (Tensor loaded in arrays.Values)
            {
                loaded.Dispose();
            }
            throw;
        }
    }

    /// <summary>Reads one array of a NumPy .npz archive. Its name leaves out ".npy".</summary>
    public static Tensor LoadNpzEntry(string path, string name) => new(tsr_load_npz_entry(Scope.Current, path, name));

    /// <summary>Writes a NumPy .npz archive, stored or deflated. A save that fails leaves the old file whole.</summary>
    public static void SaveNpz(string path, IReadOnlyDictionary<string, Tensor> arrays, bool compress = false)
    {
        KeyValuePair<string, Tensor>[] entries = [.. Argument.NotNull(arrays, nameof(arrays))];
        using Tensor names = Text.Pack(entries.Select(entry => entry.Key), nameof(arrays));
        Operand[] tensors = Operand.Each(entries.Select(entry => entry.Value), nameof(arrays));
        shim_save_npz(Scope.Current, path, names, tensors, Argument.Flag(compress, TSR_COMPRESS));
    }

    /// <summary>Reads a Matrix Market file, gzipped or not and in either format, as a dense matrix.</summary>
    public static Tensor LoadMtx(string path) => new(tsr_load_mtx_dense(Scope.Current, path));

    /// <summary>Writes a matrix in Matrix Market's array format, gzipped with <paramref name="compress"/>.</summary>
    public void SaveMtx(string path, MtxSymmetry symmetry = MtxSymmetry.General, bool compress = false) =>
        tsr_save_mtx_dense(Scope.Current, path, this, (int)symmetry | Argument.Flag(compress, TSR_COMPRESS));
}
