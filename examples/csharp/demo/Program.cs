// The five workloads of libtensor, from C#. Each is checked by a plain loop.
using System.Diagnostics;
using System.Numerics;
using System.Runtime.InteropServices;
using LibTensor;

const int Rows = 1000;
const int Columns = 1000;

using var scope = Scope.Open();
Console.WriteLine($"libtensor {Library.Version} on {Library.InstructionSet}, from .NET {Environment.Version}");
Console.WriteLine($"working on seeded normals, as {Rows} x {Columns} float64");

// The library fills an ordinary array in place.
double[] values = new double[Rows * Columns];
Tensor x = Tensor.Wrap(values, [Rows, Columns]);
new Rng(42).FillNormal(x);

bool passed = CreateAndDraw() & CentreColumns() & FilterColumns() & WeighEntries() & PairUpElements();
Console.WriteLine($"checksum: {Checksum():x16}");
return passed ? 0 : 1;

bool CreateAndDraw()
{
    var ((copy, noise), time) = Timed(() => (Tensor.From(values, [Rows, Columns]), Normals(DType.Float64, Rows, 1)));

    double variance = noise.ToArray<double>().Average(z => z * z);
    return Report($"1. creation and random numbers: a copy, and {noise.Size} normals of variance {variance:F4}", time,
        copy.ToArray<double>().SequenceEqual(values) && Math.Abs(variance - 1) < 6 * Math.Sqrt(2.0 / noise.Size));
}

bool CentreColumns()
{
    var (centred, time) = Timed(() => x - x.Mean(axis: 0));

    double[] means = new double[Columns];
    for (int i = 0; i < values.Length; i++)
    {
        means[i % Columns] += values[i] / Rows;
    }
    return Report($"2. broadcasting and reducing: each column less its mean, the first being {x.Mean(axis: 0)[0].ToDouble():G6}", time,
        Matches(centred.ToArray<double>(), i => values[i] - means[i % Columns]));
}

// The filter 4 y[i] - 2 y[i-1] + y[i-2] = x[i], run down every column, is a banded solve.
bool FilterColumns()
{
    Tensor bands = Tensor.From([4.0, -2.0, 1.0], [3, 1]).BroadcastTo([3, Rows]);
    var (solution, time) = Timed(() => Linalg.SolveBandedTriangular(bands, BandLayout.ByRow, x));

    double[] y = solution.ToArray<double>();
    double Y(int i) => i < 0 ? 0 : y[i];
    return Report($"3. banded solve: 3 bands, {Columns} right-hand sides, last value {y[^1]:G6}", time,
        Matches(y, i => (values[i] + (2 * Y(i - Columns)) - Y(i - (2 * Columns))) / 4));
}

// One stored entry in each row, of weight 2.
bool WeighEntries()
{
    long[] at = [.. Enumerable.Range(0, Rows).SelectMany(row => new long[] { row, row * 7 % Columns })];
    var weights = SparseTensor.FromCoo(Tensor.From(at, [Rows, 2]), Tensor.FromScalar(2.0).BroadcastTo([Rows]), x.Shape);
    var (product, time) = Timed(() => weights * x);

    double[] weighed = product.Values().ToArray<double>();
    return Report($"4. sparse times dense: {product.Count} stored entries, the first being {weighed[0]:G6}", time,
        Matches(weighed, row => 2 * values[(row * Columns) + at[(2 * row) + 1]]));
}

bool PairUpElements()
{
    var (numbers, time) = Timed(() => x.Reshape([-1, 2]).ViewAsComplex());

    // Only a view sees a later change to the array.
    values[^1] += 1;
    return Report($"5. views: two of them give {numbers.Size} complex numbers, from {numbers[..2]}", time,
        numbers[^1].ToScalar<Complex>() == new Complex(values[^2], values[^1])
        && Matches(numbers.Imag().ToArray<double>(), i => values[(2 * i) + 1]));
}

// FNV-1a over a seeded fill, a broadcast add and a sum. It is the same on every machine.
static ulong Checksum()
{
    Tensor fill = Normals(DType.Float32, 512, 0);
    Tensor added = fill + Normals(DType.Float32, 1, 1);
    ulong hash = 0xcbf29ce484222325;
    foreach (Tensor step in new[] { fill, added, added.Sum(axis: 1) })
    {
        foreach (byte next in MemoryMarshal.AsBytes<float>(step.ToArray<float>()))
        {
            hash = unchecked((hash ^ next) * 0x100000001b3);
        }
    }
    return hash;
}

static Tensor Normals(DType dtype, int rows, ulong stream) => new Rng(42, stream).Normal(dtype, [rows, Columns]);

static bool Matches(double[] got, Func<int, double> expected) =>
    Enumerable.Range(0, got.Length).All(i => Math.Abs(got[i] - expected(i)) < 1e-13);

// Times a second run, as the first includes .NET's compiler.
static (T Result, TimeSpan Time) Timed<T>(Func<T> job)
{
    using (Scope.Open())
    {
        job();
    }
    long start = Stopwatch.GetTimestamp();
    return (job(), Stopwatch.GetElapsedTime(start));
}

static bool Report(string result, TimeSpan time, bool passed)
{
    Console.WriteLine($"{result}\n    check: {(passed ? "ok" : "FAILED")}, time: {time.TotalMicroseconds:F1} us");
    return passed;
}
