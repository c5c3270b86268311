namespace LibTensor.Tests;

internal static class SafetyTests
{
    // Large enough for a call to last a while, and for its memory to be unmapped when it is freed.
    private const int Size = 1 << 20;
    private const int Rounds = 20;

    public static void UseAfterDisposeIsAnError()
    {
        Tensor gone = Counting(2), live = Counting(2);
        var rng = new Rng(1);
        gone.Dispose();
        gone.Dispose();
        rng.Dispose();
        Action[] uses =
        [
            () => _ = live + gone,
            () => _ = 1 - gone,
            () => live.Abs(into: gone),
            () => _ = gone[0],
            () => gone.View(),
            () => gone.ToArray<int>(),
            () => gone.Format(),
            () => rng.FillIntegers(live, 0, 1),
            () => _ = rng.Position,
        ];
        Array.ForEach(uses, use => Throws<ObjectDisposedException>(use));
        Holds(live, [0, 1]);
    }

    public static void NullIsAnError()
    {
        Tensor x = Counting(2), none = null!;
        int[] noArray = null!;
        Action[] uses =
        [
            () => _ = x + none,
            () => _ = none * 2,
            () => _ = -none,
            () => Tensor.Add(default, x),
            () => x.CopyTo(none),
            () => x[0] = none,
            () => _ = x[(Subscript[])null!],
            () => _ = x[none],
            () => Tensor.From(noArray),
            () => Tensor.From((int[,])null!),
            () => Tensor.Wrap(noArray, [0]),
            () => x.CopyTo(noArray),
            () => x.Sum(noArray),
            () => x.SaveNpy(null!),
            () => x.WithSpan<int>(null!),
            () => Scope.Open(null!),
            () => _ = new Context(null!),
            () => new Rng(1).FillNormal(none),
            () => _ = (SparseTensor)null! * x,
            () => Linalg.SolveTriangular(none, x),
        ];
        Array.ForEach(uses, use => Throws<ArgumentNullException>(use));
    }

    public static void DisposingATensorDuringACallIsSafe() => DisposeDuringCalls((x, _) => x);

    public static void DisposingAScopeDuringACallIsSafe() => DisposeDuringCalls((_, scope) => scope);

    public static void DisposingAContextDuringACallIsSafe() => DisposeDuringCalls((_, scope) => scope.Context);

    public static void RacingDisposalsFreeOnce()
    {
        for (int round = 0; round < Rounds; round++)
        {
            Tensor source = Counting(2);
            var scope = Scope.Open();
            Tensor[] views = [.. Enumerable.Range(0, 2000).Select(_ => source.View())];
            void DisposeEach() => Array.ForEach(views, view => view.Dispose());
            Parallel.Invoke(DisposeEach, DisposeEach, scope.Dispose);
            Holds(source, [0, 1]);
        }
    }

    [Unscoped]
    public static async Task TheCollectorLeavesWhatACallIsUsing()
    {
        using var uncached = new Context(new ContextOptions { CacheMebibytes = ContextOptions.NoCache });
        double[] ones = [.. Enumerable.Repeat(1.0, Size)];
        Task calls = Task.Run(() =>
        {
            using var scope = Scope.Open(uncached);
            for (int round = 0; round < Rounds; round++)
            {
                // Nothing but the running call refers to these operands.
                Equal(8.0 * Size, scope.Detach(scope.Detach(Tensor.From(ones)).BroadcastTo([8, Size])).Sum().ToDouble());
                Equal(Size / 100 * 100, scope.Detach(Tensor.Wrap(ones[..100], [Size / 100, 100], [0, 1])).Sum().ToDouble());
            }
        });
        while (!calls.IsCompleted)
        {
            CollectAndCompact();
            Thread.Sleep(1);
        }
        await calls;
    }

    private static void DisposeDuringCalls(Func<Tensor, Scope, IDisposable> choose)
    {
        for (int round = 0; round < Rounds; round++)
        {
            using var context = new Context(new ContextOptions { Threads = 2, CacheMebibytes = ContextOptions.NoCache });
            using var scope = Scope.Open(context);
            using var started = new ManualResetEventSlim();
            Tensor x = Tensor.Zeros(DType.Float64, [Size]) + 1;
            Task calls = Task.Run(() => Throws<ObjectDisposedException>(() =>
            {
                while (true)
                {
                    started.Set();
                    using Tensor sum = x.Sum();
                    Equal(Size, sum.ToDouble());
                }
            }));
            started.Wait();
            Thread.Sleep(round % 3);
            choose(x, scope).Dispose();
            calls.Wait();
        }
    }
}
