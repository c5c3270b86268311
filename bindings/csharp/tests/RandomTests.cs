namespace LibTensor.Tests;

internal static class RandomTests
{
    public static void SeedStreamAndPositionFixTheValues()
    {
        var rng = new Rng(ulong.MaxValue, stream: 1);
        double[] first = rng.Normal(DType.Float64, [8]).ToArray<double>();
        Equal(8UL, rng.Position);
        rng.Position = 5;
        Holds<double>(rng.Normal(DType.Float64, [3]), first.AsSpan(5));
        True(new Rng(ulong.MaxValue).Normal(DType.Float64, []).ToDouble() != first[0]);
        rng.Position = 1UL << 63;
        Equal(1UL << 63, rng.Position);
    }

    public static void EachParameterReachesItsDistribution()
    {
        var rng = new Rng(1);
        Spans(rng.Normal(DType.Float32, [10_000], mean: 100, stddev: 0.1), 99.6, 100.4, 0.15);
        Spans(rng.Uniform(DType.Float64, [10_000], low: 2, high: 3), 2, 3, 0.01);
        Spans(rng.TruncatedNormal(DType.Float64, [10_000], low: 10, high: 20, mean: 10, stddev: 0.1), 10, 10.4, 0.15);
        Spans(rng.TruncatedNormal(DType.Float64, [10_000], low: -1, high: 0.5), -1, 0.5, 0.01);
        Spans(rng.Integers(DType.Int8, [1000], -2, 2), -2, 1, 0);
        Spans(rng.Integers(DType.Int8, [1000], -2, 2, endpoint: true), -2, 2, 0);
        Holds(rng.Integers(DType.UInt64, [1], ulong.MaxValue, ulong.MaxValue, endpoint: true), [ulong.MaxValue]);
        Throws<UnsupportedDTypeException>(() => rng.Normal(DType.Int32, [1]));
    }

    public static void EachFurtherDistributionHasItsMeanAndVariance()
    {
        var rng = new Rng(1);
        long[] shape = [20_000];
        (Tensor Draws, double Mean, double Variance)[] cases =
        [
            (rng.Exponential(DType.Float64, shape, scale: 2), 2, 4),
            (rng.Bernoulli(DType.Bool, shape, 0.25), 0.25, 0.1875),
            (rng.Categorical(DType.Int32, shape, Tensor.From([1.0, 0, 3])), 1.5, 0.75),
            (rng.Gamma(DType.Float64, shape, k: 2, scale: 3), 6, 18),
            (rng.Beta(DType.Float64, shape, a: 1, b: 3), 0.25, 0.0375),
            (rng.Poisson(DType.Int64, shape, mean: 4), 4, 4),
            (rng.Binomial(DType.Int64, shape, trials: 10, probability: 0.2), 2, 1.6),
        ];
        foreach (var (draws, mean, variance) in cases)
        {
            True(Math.Abs((draws.Mean().ToDouble() / mean) - 1) < 0.05, $"the mean is {mean}");
            True(Math.Abs((draws.Var().ToDouble() / variance) - 1) < 0.1, $"the variance is {variance}");
        }
        Tensor order = rng.Permutation(DType.Int32, [50]);
        Holds<int>(order.Sort(), Counting(50).ToArray<int>());
        Holds(Tensor.NotEqual(order, Counting(50)).Any(), [true]);
        Throws<InvalidArgumentException>(() => rng.Bernoulli(DType.Bool, [1], 2));
    }

    public static void ThreadsThatShareAGeneratorGetEachValueOnce()
    {
        const int Draws = 400, Size = 2000;
        var rng = new Rng(7);
        double[][] drawn = new double[Draws][];
        Parallel.For(0, Draws, i => drawn[i] = rng.Normal(DType.Float64, [Size]).ToArray<double>());
        double[] alone = new Rng(7).Normal(DType.Float64, [Draws, Size])[.., 0].ToArray<double>();
        True(drawn.Select(values => values[0]).Order().SequenceEqual(alone.Order()));
    }

    private static void Spans(Tensor x, double low, double high, double tolerance) =>
        True(Math.Abs(x.Min().ToDouble() - low) <= tolerance && Math.Abs(x.Max().ToDouble() - high) <= tolerance,
            $"expected about {low} to {high}, got {x.Min()} to {x.Max()}");
}
