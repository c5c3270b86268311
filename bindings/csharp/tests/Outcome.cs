using System.Diagnostics;

namespace LibTensor.Tests;

internal sealed record Outcome(int Status, string Output, string Errors)
{
    /// <summary>Runs a program in a process of its own, on the runtime of this one.</summary>
    public static Outcome Of(string assembly, params string[] arguments)
    {
        var start = new ProcessStartInfo(Environment.ProcessPath!, [assembly, .. arguments])
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        using var child = Process.Start(start)!;
        string output = child.StandardOutput.ReadToEnd(), errors = child.StandardError.ReadToEnd();
        child.WaitForExit();
        return new(child.ExitCode, output, errors);
    }
}
