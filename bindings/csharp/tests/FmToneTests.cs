using System.Globalization;

namespace LibTensor.Tests;

/// <summary>Runs examples/csharp/fm-tone as a user would, on signals that are made without the library.</summary>
internal static class FmToneTests
{
    public static void TheSampleHasItsDocumentedTone() =>
        Finds(Run(Path.Combine(Setting("SAMPLES"), "tone.iq"), "48000"), tone: 1234, deviation: 5000, offset: 2000, within: 0.1);

    public static void ANoisyToneIsFoundBetweenBinsOfAPrimeLengthBesideALargerOffset() =>
        Finds(RunOn(Signal(10_008, 240_000, 997.3, 20_000, -70_000, noise: 2000), "2.4e5"), 997.3, 20_000, -70_000, within: 10);

    public static void APartialSampleIsLeftOutWithAWarning()
    {
        var outcome = RunOn([.. Signal(300, 8000, 3000, 500, 0), 1, 2, 3], "8000");
        Finds(outcome, 3000, 500, 0, within: 0.1);
        True(outcome.Errors.Contains("ends with 3"));
    }

    public static void UnsignedBytesDoNotPassInSilence()
    {
        byte[] bytes = [.. Signal(4000, 48_000, 1234, 5000, 2000, strength: 100).Where((_, i) => i % 2 == 0).Select(low => (byte)(low + 128))];
        True(RunOn(bytes, "48000").Errors.Contains("int16 pairs"));
        True(RunOn(Signal(4000, 48_000, 1234, 5000, 2000, noise: 2000), "48000").Errors.Length == 0);
    }

    public static void BadInputIsRefusedWithItsCause()
    {
        Refused("usage", Run());
        Refused("RATE is \"48k\"", Run("any.iq", "48k"));
        Refused("RATE is \"NaN\"", Run("any.iq", "NaN"));
        Refused("missing.iq", Run("missing.iq", "8000"));
        Refused("has 1 samples", RunOn(new byte[7], "8000"));
        Refused("three cycles", RunOn(Signal(100, 8000, 90, 500, 0), "8000"));
        Refused("no tone", RunOn(new byte[400], "8000"));
        Refused("no tone", RunOn(Signal(1000, 8000, 1, 0, 1234.5), "8000"));
        Refused("no tone", RunOn(Signal(5000, 48_000, 1, 0, 2000, strength: 300), "48000"));
        Refused("no tone", RunOn(Signal(5000, 8000, 1, 0, 1234.5, noise: 2000), "8000"));
    }

    private static byte[] Signal(int count, double rate, double tone, double deviation, double offset, int noise = 0, double strength = 30_000)
    {
        var random = new Random(1);
        return [.. Enumerable.Range(0, count)
            .Select(i => Math.Tau * offset * i / rate + deviation / tone * Math.Sin(Math.Tau * tone * i / rate))
            .SelectMany(phase => new[] { Math.Cos(phase), Math.Sin(phase) })
            .SelectMany(part => BitConverter.GetBytes((short)(Math.Round(strength * part) + random.Next(-noise, noise + 1))))];
    }

    private static void Finds(Outcome outcome, double tone, double deviation, double offset, double within)
    {
        double[] found = [.. outcome.Output.Split('\n', StringSplitOptions.RemoveEmptyEntries)
            .Select(line => double.Parse(line.Split(' ')[^2], CultureInfo.InvariantCulture))];
        True(
            outcome.Status == 0 && Math.Abs(found[0] - tone) < within / 10 && Math.Abs(found[1] - deviation) < within
                && Math.Abs(found[2] - offset) < within,
            outcome.ToString());
    }

    private static void Refused(string cause, Outcome outcome) =>
        True(outcome is { Status: 1, Output: "" } && outcome.Errors.Contains(cause), outcome.ToString());

    private static Outcome RunOn(byte[] bytes, string rate)
    {
        using var folder = new TemporaryFolder();
        File.WriteAllBytes(folder["signal.iq"], bytes);
        return Run(folder["signal.iq"], rate);
    }

    private static Outcome Run(params string[] arguments) => Outcome.Of(Setting("FM_TONE"), arguments);

    private static string Setting(string name) =>
        Environment.GetEnvironmentVariable(name) ?? throw new InvalidOperationException("run these tests with bindings/csharp/run test");
}
