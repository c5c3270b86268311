// What calls cost from C#, beside the same calls from C. Usage: LibTensor.Bench PATH/bench_calls
using System.Diagnostics;
using System.Text.Json;
using LibTensor;

// The two languages take turns and each keeps its best round, so that a noisy moment favours neither.
const int Rounds = 41;
const double RoundSeconds = 0.02;

using var rng = new Rng(1);
using Tensor a = Uniform(16), b = Uniform(16), sum = Uniform(16);

Console.WriteLine($"{"call, float32",-36}{"C, ns",12}{"C#, ns",12}{"more, ns",12}{"ratio",8}{"bytes",8}");
Compare("add_into/16", "", () => Tensor.Add(a, b, into: sum));
using (Scope.Open())
{
    // Where pages lie changes the time by several percent, and C gets new ones in each round.
    Tensor[] large = Operands();
    Compare("add_into/1048576", "", () => Tensor.Add(large[0], large[1], into: large[2]), () => large = Operands());
}
Compare("add/16", ", disposed", () => (a + b).Dispose());
using (Scope.Open())
{
    Compare("add_into/16", ", in a scope", () => Tensor.Add(a, b, into: sum));
    Compare("add/16", ", disposed in a scope", () => (a + b).Dispose());
    using (Scope.Open(new Context(new ContextOptions())))
    {
        Compare("add_into/16", ", with a context", () => Tensor.Add(a, b, into: sum));
    }
}

Tensor Uniform(long size) => rng.Uniform(DType.Float32, [size]);

Tensor[] Operands() => [Uniform(1 << 20), Uniform(1 << 20), Uniform(1 << 20)];

void Compare(string name, string variant, Action call, Action? beforeRound = null)
{
    // Enough time for the last tier of the compiler to take over.
    int count = (int)(RoundSeconds * 1e9 / Measure(call, 100, 0.5).Nanoseconds) / 10;
    double inC = double.MaxValue, inCSharp = double.MaxValue, bytes = 0;
    for (int round = 0; round < Rounds; round++)
    {
        inC = Math.Min(inC, MeasureInC(name));
        beforeRound?.Invoke();
        (double nanoseconds, bytes) = Measure(call, Math.Max(count, 1), RoundSeconds);
        inCSharp = Math.Min(inCSharp, nanoseconds);
    }
    Console.WriteLine($"{name + variant,-36}{inC,12:F1}{inCSharp,12:F1}{inCSharp - inC,12:F1}{inCSharp / inC,8:F3}{bytes,8:F0}");
}

static (double Nanoseconds, double Bytes) Measure(Action call, int batch, double seconds)
{
    var watch = Stopwatch.StartNew();
    long allocated = GC.GetAllocatedBytesForCurrentThread();
    double calls = 0;
    for (; watch.Elapsed.TotalSeconds < seconds; calls += batch)
    {
        for (int i = 0; i < batch; i++)
        {
            call();
        }
    }
    return (watch.Elapsed.TotalNanoseconds / calls, (GC.GetAllocatedBytesForCurrentThread() - allocated) / calls);
}

double MeasureInC(string name)
{
    string[] options = [$"--benchmark_filter=^{name}$", "--benchmark_format=json", $"--benchmark_min_time={RoundSeconds}"];
    using Process process = Process.Start(new ProcessStartInfo(args[0], options) { RedirectStandardOutput = true })!;
    using var report = JsonDocument.Parse(process.StandardOutput.ReadToEnd());
    return report.RootElement.GetProperty("benchmarks")[0].GetProperty("real_time").GetDouble();
}
