namespace LibTensor;

public sealed partial class Rng
{
    /// <summary>A new float32 or float64 tensor of normal values.</summary>
    public Tensor Normal(DType dtype, ReadOnlySpan<long> shape, double mean = 0, double stddev = 1) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillNormal(x, mean, stddev));

    /// <summary>Fills a float32 or float64 tensor with normal values.</summary>
    public void FillNormal(Tensor result, double mean = 0, double stddev = 1) =>
        tsr_fill_normal(Context.Current, this, mean, stddev, result);

    /// <summary>A new tensor filled as by <see cref="FillTruncatedNormal"/>.</summary>
    public Tensor TruncatedNormal(DType dtype, ReadOnlySpan<long> shape, double low, double high, double mean = 0, double stddev = 1) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillTruncatedNormal(x, low, high, mean, stddev));

    /// <summary>
    /// Fills a float32 or float64 tensor with normal values, conditioned to lie in [low, high]. The
    /// bounds are values, not counts of standard deviations, and may be infinite.
    /// </summary>
    public void FillTruncatedNormal(Tensor result, double low, double high, double mean = 0, double stddev = 1) =>
        tsr_fill_truncated_normal(Context.Current, this, mean, stddev, low, high, result);

    /// <summary>A new float32 or float64 tensor of uniform values in [low, high).</summary>
    public Tensor Uniform(DType dtype, ReadOnlySpan<long> shape, double low = 0, double high = 1) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillUniform(x, low, high));

    /// <summary>Fills a float32 or float64 tensor with uniform values in [low, high).</summary>
    public void FillUniform(Tensor result, double low = 0, double high = 1) =>
        tsr_fill_uniform(Context.Current, this, low, high, result);

    /// <summary>A new tensor of uniform integers in [low, high) or, with <paramref name="endpoint"/>, [low, high].</summary>
    public Tensor Integers(DType dtype, ReadOnlySpan<long> shape, long low, long high, bool endpoint = false) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillIntegers(x, low, high, endpoint));

    /// <inheritdoc cref="Integers(DType, ReadOnlySpan{long}, long, long, bool)"/>
    public Tensor Integers(DType dtype, ReadOnlySpan<long> shape, ulong low, ulong high, bool endpoint = false) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillIntegers(x, low, high, endpoint));

    /// <summary>Fills a tensor with uniform integers in [low, high) or, with <paramref name="endpoint"/>, [low, high].</summary>
    public void FillIntegers(Tensor result, long low, long high, bool endpoint = false) =>
        tsr_fill_integers(Context.Current, this, low, high, Argument.Flag(endpoint, TSR_INCLUSIVE), result);

    /// <inheritdoc cref="FillIntegers(Tensor, long, long, bool)"/>
    public void FillIntegers(Tensor result, ulong low, ulong high, bool endpoint = false) =>
        tsr_fill_integers(Context.Current, this, (long)low, (long)high, Argument.Flag(endpoint, TSR_INCLUSIVE) | TSR_UNSIGNED_BOUNDS, result);
}
