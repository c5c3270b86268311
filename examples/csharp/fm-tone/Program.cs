// Finds the tone that frequency-modulates a recording of little-endian int16 pairs, I then Q.
using System.Globalization;
using LibTensor;

const int FewestSamples = 16; // fewer could hardly hold three cycles of a tone
const double LeastProminence = 6; // noise passes this multiple of its median in about one bin in 2^36

CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
if (args.Length != 2 || args[0].Length == 0)
{
    return Fail("usage: fm-tone SAMPLES.iq RATE");
}
if (!double.TryParse(args[1], NumberStyles.Float, null, out double rate) || !double.IsFinite(rate) || rate <= 0)
{
    return Fail($"RATE is \"{args[1]}\"; it must be a positive number of samples a second");
}
try
{
    return Demodulate(File.ReadAllBytes(args[0]), rate);
}
catch (Exception error) when (error is IOException or UnauthorizedAccessException or TensorException)
{
    return Fail(error.Message);
}

static int Demodulate(byte[] bytes, double rate)
{
    int count = Math.DivRem(bytes.Length, 2 * sizeof(short), out int spare);
    if (count < FewestSamples)
    {
        return Fail($"the file has {count} samples, but it takes {FewestSamples} to find a tone");
    }
    if (spare != 0)
    {
        Console.Error.WriteLine($"warning: the file ends with {spare} of a sample's 4 bytes, which are left out");
    }
    using var scope = Scope.Open();
    Tensor z = Tensor.WrapBits<byte>(DType.Int16, bytes, [count, 2]).AsType(DType.Float32).ViewAsComplex();

    // The angle between neighbours is the momentary frequency, whose mean is the carrier's.
    Tensor turn = (z[1..] * z[..^1].Conj()).Angle();
    long n = turn.Size;
    Tensor hann = 1 - Tensor.Linspace(DType.Float32, 0, Math.Tau, n, endpoint: false).Cos();
    double carrier = (turn * hann).Mean().ToDouble();
    Tensor spectrum = ((turn - carrier) * hann).Rfft(norm: FftNorm.Forward).Abs();

    // Under a Hann window, the peak's neighbours tell how far between two bins the tone lies.
    long peak = spectrum[1..^1].ArgMax().ToScalar<long>() + 1;
    double Bin(long index) => spectrum.GetElement<double>([index]);
    double shift = 2 * (Bin(peak + 1) - Bin(peak - 1)) / (Bin(peak - 1) + 2 * Bin(peak) + Bin(peak + 1));
    double cyclesPerSample = (peak + shift) / n;

    // The window, and measuring each angle over a whole sample, both lower the peak.
    double deviation = 2 * Bin(peak) * (1 - shift * shift) / Sinc(shift) / Sinc(cyclesPerSample);
    Tensor nearby = spectrum.Slice(0, Math.Max(peak - 64, 0), peak + 64).Sort();
    // Rounding to int16 turns a sample by up to 1 / strength, which can look like a tone.
    double strength = z.Abs().Mean().ToDouble();
    if (!(deviation * strength >= 1) || Bin(peak) < LeastProminence * nearby[nearby.Size / 2].ToDouble())
    {
        return Fail("the samples carry no tone that stands out from their noise");
    }
    if (peak < 3)
    {
        return Fail("the strongest tone has under three cycles in the file, which is too few to measure");
    }
    if (z.Abs().Std().ToDouble() > strength / 8)
    {
        Console.Error.WriteLine("warning: the strength is not steady, as FM's is; are these little-endian int16 pairs?");
    }
    Console.WriteLine($"tone: {cyclesPerSample * rate:G7} Hz");
    Console.WriteLine($"deviation: {deviation / Math.Tau * rate:G7} Hz");
    Console.WriteLine($"carrier offset: {carrier / Math.Tau * rate:G7} Hz");
    return 0;
}

static double Sinc(double x) => x == 0 ? 1 : double.SinPi(x) / (Math.PI * x);

static int Fail(string message)
{
    Console.Error.WriteLine(message);
    return 1;
}
