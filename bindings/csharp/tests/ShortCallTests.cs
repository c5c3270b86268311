using System.Buffers;

namespace LibTensor.Tests;

internal static class ShortCallTests
{
    // More than it takes to bias a tensor to a thread.
    private const int ManyUses = 5000;

    public static void AMuchUsedTensorIsFreedWhenItsLastUseEnds()
    {
        foreach (Action<Action> run in new Action<Action>[] { action => action(), OnAnotherThread })
        {
            Owner busy = new(), idle = new();
            Tensor x = MuchUsed(busy), y = MuchUsed(idle);
            x.WithSpan<double>(_ =>
            {
                x.WithSpan<double>(_ => run(x.Dispose));
                run(y.Dispose);
                Throws<ObjectDisposedException>(() => x.GetElement<double>([0]));
                Equal((0, 1), (busy.Disposals, idle.Disposals));
            });
            Throws<ObjectDisposedException>(() => x.GetElement<double>([0]));
            Equal(1, busy.Disposals);
        }
    }

    public static void DisposalRacesSafelyWithTheThreadThatUsesATensorMost()
    {
        for (int round = 0; round < 200; round++)
        {
            var owner = new Owner();
            Tensor x = MuchUsed(owner);
            var other = new Thread(() => x.WithSpan<double>(_ => x.Dispose()));
            other.Start();
            Throws<ObjectDisposedException>(() =>
            {
                while (true)
                {
                    x.WithSpan<double>(_ => Equal(0, owner.Disposals));
                }
            });
            other.Join();
            Equal(1, owner.Disposals);
        }
    }

    public static void ElementsOfAViewAreReachedByItsStrides()
    {
        Tensor x = Counting(2, 3), view = x.Flip(1).Transpose(), row = x[1];
        Equal(3, view.GetElement<int>([-1, 1]));
        view.SetElement([0, -2], 7);
        row.WriteElements<int>(1, [8, 9]);
        Holds(x, [0, 1, 7, 3, 8, 9]);
        Holds(view, [7, 9, 1, 8, 0, 3]);

        Throws<OutOfRangeException>(() => view.GetElement<int>([3, 0]));
        Throws<OutOfRangeException>(() => view.SetElement([0, -3], 0));
        Throws<OutOfRangeException>(() => row.WriteElements<int>(2, [0, 0]));
        Tensor readOnly = Tensor.Wrap(new ReadOnlyMemory<int>(new int[1]), [1]);
        Throws<NotWritableException>(() => readOnly.SetElement([0], 1));
        Throws<NotWritableException>(() => readOnly.WriteElements<int>(0, [1]));
        row.Dispose();
        Throws<ObjectDisposedException>(() => row.SetElement([0], 1));
        Throws<ObjectDisposedException>(() => row.WriteElements<int>(0, [1]));
    }

    private static Tensor MuchUsed(Owner owner)
    {
        Tensor x = Tensor.Adopt(owner, [1]);
        for (int i = 0; i < ManyUses; i++)
        {
            x.GetElement<double>([0]);
        }
        return x;
    }

    private static void OnAnotherThread(Action action)
    {
        var thread = new Thread(() => action());
        thread.Start();
        thread.Join();
    }

    private sealed class Owner : IMemoryOwner<double>
    {
        private int disposals;

        public Memory<double> Memory { get; } = new double[1];

        public int Disposals => Volatile.Read(ref disposals);

        public void Dispose() => Interlocked.Increment(ref disposals);
    }
}
