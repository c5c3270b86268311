namespace LibTensor;

public sealed partial class Tensor
{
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
}
