namespace LibTensor.Tests;

internal static class CancellationTests
{
    public static void CancelingStopsARunningCallInAnInnerScope()
    {
        foreach (Context context in new[] { Context.Default, new Context(new ContextOptions { Threads = 2 }) })
        {
            using var source = new CancellationTokenSource();
            using var scope = Scope.Open(context, source.Token);
            Equal(context, Context.Current);
            Equal(0, scope.Progress);
            Task call = Task.Run(LongCall, source.Token);
            AwaitReport(scope, call);
            source.Cancel();
            Equal(source.Token, Throws<OperationCanceledException>(call.GetAwaiter().GetResult).CancellationToken);
            True(call.IsCanceled && scope.Progress is > 0 and < 1);
            scope.Dispose();
            Equal(0, scope.Progress);
        }
    }

    public static void AScopeThatOutlastsTheOneWithTheTokenCanStillBeCanceled()
    {
        using var source = new CancellationTokenSource();
        var outer = Scope.Open(source.Token);
        using var inner = Scope.Open();
        outer.Dispose();
        outer.Dispose();
        Task call = Task.Run(LongCall);
        AwaitReport(inner, call);
        source.Cancel();
        Throws<TensorCanceledException>(call.GetAwaiter().GetResult);
    }

    public static void NoCallStartsAfterCancelingUntilAScopeReplacesTheToken()
    {
        Tensor x = Counting(2);
        using var scope = Scope.Open(new CancellationToken(canceled: true));
        Throws<TensorCanceledException>(() => Tensor.Add(x, x, into: x));
        Throws<TensorCanceledException>(() => x.Fill(7));
        Equal("[0 1]", x.ToString());
        using (Scope.Open(Context.Default))
        {
            Throws<TensorCanceledException>(() => x.Sum());
        }
        using (Scope.Open(CancellationToken.None))
        {
            Holds(x + 1, [1, 2]);
        }
    }

    public static void ScopesWithTokensShareTheirContextsLimitAndLifetime()
    {
        var limited = new Context(new ContextOptions { MemoryLimit = 3 << 20 });
        using var first = Scope.Open(limited, CancellationToken.None);
        Tensor x = Tensor.Zeros(DType.UInt8, [2 << 20]);
        using var second = Scope.Open(CancellationToken.None);
        Throws<TensorOutOfMemoryException>(() => x.Copy());
        limited.Dispose();
        Throws<ObjectDisposedException>(() => x.Sum());
        Throws<ObjectDisposedException>(() => Scope.Open(limited, CancellationToken.None));
    }

    public static void CancelingDisposingAndReadingProgressMayRace()
    {
        for (int round = 0; round < 200; round++)
        {
            using var source = new CancellationTokenSource();
            var scope = Scope.Open(source.Token);
            Parallel.Invoke(source.Cancel, scope.Dispose, () => Equal(0, scope.Progress));
        }
        Holds(Counting(2), [0, 1]);
    }

    // This takes many seconds and next to no memory, unless it is stopped.
    private static void LongCall()
    {
        using var scope = Scope.Open();
        Tensor x = Tensor.Wrap(new double[1 << 21], [1 << 21]).SlidingWindowView(512);
        Linalg.Matmul(x.Transpose(), x);
    }

    private static void AwaitReport(Scope scope, Task call) => SpinWait.SpinUntil(() => scope.Progress > 0 || call.IsCompleted);
}
