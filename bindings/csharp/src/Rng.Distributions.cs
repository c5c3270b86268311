namespace LibTensor;

public sealed partial class Rng
{
    /// <summary>A new float32 or float64 tensor of normal values.</summary>
    public Tensor Normal(DType dtype, ReadOnlySpan<long> shape, double mean = 0, double stddev = 1) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillNormal(x, mean, stddev));

    /// <summary>Fills a float32 or float64 tensor with normal values.</summary>
    public void FillNormal(Tensor result, double mean = 0, double stddev = 1) =>
        tsr_fill_normal(Scope.Current, this, mean, stddev, result);

    /// <summary>A new tensor filled as by <see cref="FillTruncatedNormal"/>.</summary>
    public Tensor TruncatedNormal(DType dtype, ReadOnlySpan<long> shape, double low, double high, double mean = 0, double stddev = 1) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillTruncatedNormal(x, low, high, mean, stddev));

    /// <summary>
    /// Fills a float32 or float64 tensor with normal values, conditioned to lie in [low, high]. The
    /// bounds are values, not counts of standard deviations, and may be infinite.
    /// </summary>
    public void FillTruncatedNormal(Tensor result, double low, double high, double mean = 0, double stddev = 1) =>
        tsr_fill_truncated_normal(Scope.Current, this, mean, stddev, low, high, result);

    /// <summary>A new float32 or float64 tensor of uniform values in [low, high).</summary>
    public Tensor Uniform(DType dtype, ReadOnlySpan<long> shape, double low = 0, double high = 1) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillUniform(x, low, high));

    /// <summary>Fills a float32 or float64 tensor with uniform values in [low, high).</summary>
    public void FillUniform(Tensor result, double low = 0, double high = 1) =>
        tsr_fill_uniform(Scope.Current, this, low, high, result);

    /// <summary>A new tensor of uniform integers in [low, high) or, with <paramref name="endpoint"/>, [low, high].</summary>
    public Tensor Integers(DType dtype, ReadOnlySpan<long> shape, long low, long high, bool endpoint = false) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillIntegers(x, low, high, endpoint));

    /// <inheritdoc cref="Integers(DType, ReadOnlySpan{long}, long, long, bool)"/>
    public Tensor Integers(DType dtype, ReadOnlySpan<long> shape, ulong low, ulong high, bool endpoint = false) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillIntegers(x, low, high, endpoint));

    /// <summary>Fills a tensor with uniform integers in [low, high) or, with <paramref name="endpoint"/>, [low, high].</summary>
    public void FillIntegers(Tensor result, long low, long high, bool endpoint = false) =>
        tsr_fill_integers(Scope.Current, this, low, high, Argument.Flag(endpoint, TSR_INCLUSIVE), result);

    /// <inheritdoc cref="FillIntegers(Tensor, long, long, bool)"/>
    public void FillIntegers(Tensor result, ulong low, ulong high, bool endpoint = false) =>
        tsr_fill_integers(Scope.Current, this, (long)low, (long)high, Argument.Flag(endpoint, TSR_INCLUSIVE) | TSR_UNSIGNED_BOUNDS, result);

    /// <summary>A new tensor filled as by <see cref="FillExponential"/>.</summary>
    public Tensor Exponential(DType dtype, ReadOnlySpan<long> shape, double scale = 1) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillExponential(x, scale));

    /// <summary>Fills a float32 or float64 tensor with exponential values whose mean is <paramref name="scale"/>.</summary>
    public void FillExponential(Tensor result, double scale = 1) =>
        tsr_fill_exponential(Scope.Current, this, scale, result);

    /// <summary>A new tensor filled as by <see cref="FillBernoulli"/>.</summary>
    public Tensor Bernoulli(DType dtype, ReadOnlySpan<long> shape, double probability) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillBernoulli(x, probability));

    /// <summary>Fills a tensor of any dtype with ones, each with the given probability, and otherwise zeros.</summary>
    public void FillBernoulli(Tensor result, double probability) =>
        tsr_fill_bernoulli(Scope.Current, this, probability, result);

    /// <summary>A new tensor filled as by <see cref="FillCategorical"/>.</summary>
    public Tensor Categorical(DType dtype, ReadOnlySpan<long> shape, Tensor weights) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillCategorical(x, weights));

    /// <summary>Fills an integer tensor with indices into a vector of weights, each as likely as its share of their sum.</summary>
    public void FillCategorical(Tensor result, Tensor weights) =>
        tsr_fill_categorical(Scope.Current, this, Argument.NotNull(weights, nameof(weights)), result);

    /// <summary>A new tensor filled as by <see cref="FillPermutation"/>.</summary>
    public Tensor Permutation(DType dtype, ReadOnlySpan<long> shape) =>
        Tensor.Empty(dtype, shape).FilledBy(FillPermutation);

    /// <summary>Fills an integer tensor with 0 to n - 1, in a random order, in each lane along the last axis.</summary>
    public void FillPermutation(Tensor result) =>
        tsr_fill_permutation(Scope.Current, this, result);

    /// <summary>A new tensor filled as by <see cref="FillGamma"/>.</summary>
    public Tensor Gamma(DType dtype, ReadOnlySpan<long> shape, double k, double scale = 1) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillGamma(x, k, scale));

    /// <summary>Fills a float32 or float64 tensor with gamma values of shape parameter k, whose mean is k * scale.</summary>
    /// <remarks>The values are fixed only for one version of Boost and of the C library.</remarks>
    public void FillGamma(Tensor result, double k, double scale = 1) =>
        tsr_fill_gamma(Scope.Current, this, k, scale, result);

    /// <summary>A new tensor filled as by <see cref="FillBeta"/>.</summary>
    public Tensor Beta(DType dtype, ReadOnlySpan<long> shape, double a, double b) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillBeta(x, a, b));

    /// <summary>Fills a float32 or float64 tensor with beta values, whose mean is a / (a + b).</summary>
    /// <remarks>The values are fixed only for one version of Boost and of the C library.</remarks>
    public void FillBeta(Tensor result, double a, double b) =>
        tsr_fill_beta(Scope.Current, this, a, b, result);

    /// <summary>A new tensor filled as by <see cref="FillPoisson"/>.</summary>
    public Tensor Poisson(DType dtype, ReadOnlySpan<long> shape, double mean) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillPoisson(x, mean));

    /// <summary>Fills an integer, float32 or float64 tensor with Poisson counts.</summary>
    /// <remarks>The values are fixed only for one version of Boost and of the C library.</remarks>
    public void FillPoisson(Tensor result, double mean) =>
        tsr_fill_poisson(Scope.Current, this, mean, result);

    /// <summary>A new tensor filled as by <see cref="FillBinomial"/>.</summary>
    public Tensor Binomial(DType dtype, ReadOnlySpan<long> shape, long trials, double probability) =>
        Tensor.Empty(dtype, shape).FilledBy(x => FillBinomial(x, trials, probability));

    /// <summary>Fills an integer, float32 or float64 tensor with counts of successes in <paramref name="trials"/>.</summary>
    /// <remarks>The values are fixed only for one version of Boost and of the C library.</remarks>
    public void FillBinomial(Tensor result, long trials, double probability) =>
        tsr_fill_binomial(Scope.Current, this, trials, probability, result);
}
