// Each line of the input has a call's number and its files. Each line of the output has what it shows.
using System.Text;
using LibTensor;

internal static class Examples
{
    private static readonly Action[] calls =
    [
        // The calls go here.
    ];

    private static readonly string saved = Environment.GetEnvironmentVariable("SAVED")!;
    private static readonly StringBuilder shown = new();
    private static string[] row = [];

    private static string file(int i) => row[i + 1];

    private static Tensor load(int i) => Tensor.LoadNpy(file(i));

    private static void show(string path)
    {
        shown.Append(Convert.ToHexString(File.ReadAllBytes(path)).ToLowerInvariant()).Append(' ');
        File.Delete(path);
    }

    private static void show(Tensor x)
    {
        x.SaveNpy(saved);
        show(saved);
    }

    private static void show(SparseTensor sparse) =>
        Array.ForEach([sparse.Indices(), sparse.Values(), sparse.ToDense()], show);

    private static void show(Factor factor) => show(factor.Upper());

    private static void show(Rng rng) => show(rng.Uniform(DType.Float64, [2], 0, 1));

    private static void Main()
    {
        while (Console.ReadLine() is string line)
        {
            row = line.Split('\t');
            shown.Clear();
            try
            {
                using Scope scope = Scope.Open();
                calls[int.Parse(row[0])]();
                Console.WriteLine(shown);
            }
            catch (TensorException error)
            {
                Console.WriteLine($"refused {error.GetType().Name}");
            }
        }
    }
}
