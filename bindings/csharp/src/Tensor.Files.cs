namespace LibTensor;

public sealed partial class Tensor
{
    /// <summary>Reads a NumPy .npy file.</summary>
    public static Tensor LoadNpy(string path) => new(tsr_load_npy(Context.Current, path));

    /// <summary>Writes a NumPy .npy file. A save that fails leaves the old file whole.</summary>
    public void SaveNpy(string path) => tsr_save_npy(Context.Current, path, this);
}
