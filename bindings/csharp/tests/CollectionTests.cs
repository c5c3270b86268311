using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace LibTensor.Tests;

// When collections are forced, and how much is held between them. Untouched tensors count in full and cost no time.
internal static class CollectionTests
{
    private const long MiB = 1 << 20;

    // Far above the thresholds of these loops, and far under all that they make.
    private const long Bound = 768 * MiB;

    [Unscoped]
    public static void DroppedTensorsForceYoungCollectionsOnly()
    {
        SettleThreshold();
        int young = GC.CollectionCount(1), full = GC.CollectionCount(2);
        StaysBounded(500, () => Block(8));
        True(GC.CollectionCount(1) - young is > 0 and < 100);
        Equal(full, GC.CollectionCount(2));
    }

    [Unscoped]
    public static void TensorsThatGrowOldBeforeTheyAreDroppedAreCollectedToo()
    {
        SettleThreshold();
        Queue<Tensor> window = [];
        long most = Math.Max(2 * Bound, GC.GetGCMemoryInfo().TotalAvailableMemoryBytes / 4);
        StaysBounded((int)(3 * most / (32 * MiB)), () =>
        {
            window.Enqueue(Block(32));
            _ = window.Count > 16 ? window.Dequeue() : null;
        }, most);
    }

    [Unscoped]
    public static void SteadyRequestsSoonForceNoCollections()
    {
        Action[] requests =
        [
            () => Enumerable.Range(0, 40).Select(_ => Block(8)).ToList().ForEach(x => x.Dispose()),
            () =>
            {
                using var scope = Scope.Open();
                Repeat(32, () => Block(8));
            },
        ];
        foreach (Action request in requests)
        {
            SettleThreshold();
            int before = GC.CollectionCount(1);
            Repeat(200, () =>
            {
                request();
                Thread.Sleep(1);
            });
            True(GC.CollectionCount(1) - before <= 10, $"{GC.CollectionCount(1) - before} collections ran");
        }
    }

    public static void AScopeLetsGoOfWhatWasDropped()
    {
        SettleThreshold();
        Tensor x = Tensor.Zeros(DType.Float64, [MiB]);
        StaysBounded(250, () => x = (x + 1)[..]);
        Equal(250, x.Min().ToDouble());
    }

    [Unscoped]
    public static void DroppedContextsCountForTheirCaches()
    {
        SettleThreshold();
        StaysBounded(200, () =>
        {
            using var scope = Scope.Open(new Context(new ContextOptions()));
            Block(8);
        });
    }

    [Unscoped]
    public static void DroppedContextsStopTheirThreads()
    {
        using Tensor x = Tensor.Zeros(DType.Float32, [MiB]);
        Repeat(200, () =>
        {
            using var scope = Scope.Open(new Context(new ContextOptions { Threads = 4 }));
            x.Exp(into: x);
            using var process = Process.GetCurrentProcess();
            True(process.Threads.Count is >= 4 and < 400, $"{process.Threads.Count} threads run");
        });
    }

    [Unscoped]
    public static void DroppedSparseMatricesCountForWhatTheirProductsCache()
    {
        SettleThreshold();
        using Tensor indices = Tensor.From([0L, 0], [1, 2]), one = Tensor.From([1.0]), wide = Tensor.Empty(DType.Float64, [MiB]), result = Tensor.Empty(DType.Float64, [MiB]);
        StaysBounded(120, () => Linalg.Matmul(SparseTensor.FromCoo(indices, one, [MiB, MiB]), wide, into: result));
    }

    [Unscoped]
    public static void DroppedWrapsCountForWhatTheyPin()
    {
        SettleThreshold();
        byte[] shared = new byte[8 * MiB];
        List<WeakReference> wraps = [];
        StaysBounded(300, () => wraps.Add(new(Tensor.Wrap(shared, [1]))));
        True(wraps.Count(wrap => wrap.IsAlive) * shared.LongLength < Bound);
    }

    [Unscoped]
    public static void AMixedWorkloadOnSeveralThreadsHoldsFlatMemory()
    {
        SettleThreshold();
        using Tensor matrix = Tensor.Eye(DType.Float64, 64);
        long resident = Environment.WorkingSet;
        Task[] threads = [.. Enumerable.Range(0, 4).Select(_ => Task.Factory.StartNew(() => StaysBounded(200, Step, 2 * Bound), TaskCreationOptions.LongRunning))];
        Task.WaitAll(threads);
        True(Environment.WorkingSet - resident < Bound);

        void Step()
        {
            Block(8).Dispose();
            Block(8).Flip();
            Linalg.Lu(matrix);
            FusedProgram.Compile((float x) => x + 1).Run(("x", matrix));
            Linalg.Matmul(SparseTensor.FromDense(matrix), matrix);
            using var scope = Scope.Open(new Context(new ContextOptions()));
            new Rng(1).Uniform(DType.Float32, [1 << 16]);
            Tensor.Wrap(new float[1000], [1000]).Sum();
            scope.Detach(Block(4));
            Block(4);
        }
    }

    [Unscoped]
    public static void ABlockedFinalizerStopsNoCall()
    {
        SettleThreshold();
        object gate = new();
        lock (gate)
        {
            Blocker.Drop(gate);
            int before = GC.CollectionCount(1);
            while (GC.CollectionCount(1) < before + 2)
            {
                Block(64);
            }
        }
        CollectAndCompact();
        True(Library.BytesHeld < Bound);
    }

    public static void BytesHeldFollowsAllocationAndDisposal()
    {
        CollectAndCompact();
        using var uncached = new Context(new ContextOptions { CacheMebibytes = ContextOptions.NoCache });
        using var scope = Scope.Open(uncached);
        long before = Library.BytesHeld;
        Tensor x = Block(8);
        True(Library.BytesHeld - before is >= 8 * MiB and < 10 * MiB);
        Throws<FormatException>(() => x.WithSpan<byte>(_ => throw new FormatException()));
        x.Dispose();
        Equal(before, Library.BytesHeld);
    }

    private static Tensor Block(long mebibytes) => Tensor.Empty(DType.UInt8, [mebibytes * MiB]);

    private static void Repeat(int count, Action step)
    {
        for (int i = 0; i < count; i++)
        {
            step();
        }
    }

    // Collections rest for a multiple of their cost, so each step gives them a moment, as real work would.
    private static void StaysBounded(int count, Action step, long bound = Bound) => Repeat(count, () =>
    {
        step();
        Thread.Sleep(1);
        True(Library.BytesHeld < bound, $"{Library.BytesHeld} bytes are held");
    });

    private sealed class Blocker(object gate)
    {
        ~Blocker()
        {
            Monitor.Enter(gate);
            Monitor.Exit(gate);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        public static void Drop(object gate) => _ = new Blocker(gate);
    }
}
