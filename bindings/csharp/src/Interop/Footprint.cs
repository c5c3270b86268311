namespace LibTensor.Interop;

/// <summary>
/// Native memory that a tensor and its views share. The collector cannot see it, so it is reported
/// as memory pressure for as long as any of them lives.
/// </summary>
internal sealed class Footprint
{
    // Below this, the managed object is large enough beside its memory to prompt collections itself.
    private const long SmallestCounted = 256;

    // A report may start a full collection, so growth is reported in steps.
    private const long GrowthStep = 16 << 20;

    // A larger step down lets a loop that frees what it makes run with no reports at all.
    private const long ShrinkStep = 128 << 20;

    private static readonly object Gate = new();
    private static long live;
    private static long reported;

    private readonly long bytes;
    private int holders;

    private Footprint(long bytes) => this.bytes = bytes;

    public static Footprint? Of(long bytes) => bytes < SmallestCounted ? null : new Footprint(bytes);

    public void Hold()
    {
        if (Interlocked.Increment(ref holders) == 1)
        {
            Change(bytes);
        }
    }

    public void Drop()
    {
        if (Interlocked.Decrement(ref holders) == 0)
        {
            Change(-bytes);
        }
    }

    private static void Change(long bytes)
    {
        if (Interlocked.Add(ref live, bytes) - Volatile.Read(ref reported) is > -ShrinkStep and < GrowthStep)
        {
            return;
        }
        lock (Gate)
        {
            long unreported = Volatile.Read(ref live) - reported;
            Volatile.Write(ref reported, reported + unreported);
            if (unreported > 0)
            {
                GC.AddMemoryPressure(unreported);
            }
            else if (unreported < 0)
            {
                GC.RemoveMemoryPressure(-unreported);
            }
        }
    }
}
