namespace LibTensor.Tests;

// At exit, Linux runs the library's destructors beside other threads, and Windows stops those threads wherever they are.
internal static class ExitTests
{
    public const string Child = "--leave-work-running";

    private const int Status = 42;

    public static void AProcessExitsDuringCallsAndFinalizers() =>
        Equal(new Outcome(Status, "", ""), Outcome.Of(typeof(ExitTests).Assembly.Location, Child));

    internal static int LeaveWorkRunning()
    {
        var cores = new Context(new ContextOptions { Threads = 2 });
        Tensor large = Tensor.Zeros(DType.Float64, [1 << 18]);
        Action[] steps =
        [
            () => large.Exp().Dispose(),
            () => Tensor.Zeros(DType.Complex128, [1000]).Fft(),
            () =>
            {
                using var scope = Scope.Open(new Context(new ContextOptions { Threads = 2 }));
                Tensor.Wrap(new double[1 << 18], [1 << 18]).Detach().Exp().Detach();
                GC.Collect();
            },
        ];
        foreach (Action step in steps)
        {
            var started = new ManualResetEventSlim();
            new Thread(() =>
            {
                using var scope = Scope.Open(cores);
                while (true)
                {
                    step();
                    started.Set();
                }
            })
            { IsBackground = true }.Start();
            started.Wait();
        }
        return Status;
    }
}
