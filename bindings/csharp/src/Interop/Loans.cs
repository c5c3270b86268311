using System.Buffers;
using System.Runtime.InteropServices;

namespace LibTensor.Interop;

/// <summary>
/// Managed memory that tensors share. It stays pinned until the library reports that its last view
/// has gone.
/// </summary>
internal static class Loans
{
    // Copies of this assembly in several load contexts share one native list of returned loans. So
    // the lock is an interned string, and a loan's number is a GCHandle to an Action, which any of
    // them can run.
    private static readonly object Gate = string.Intern("LibTensor.Interop.Loans");
    private static int outstanding;

    public static long Begin(MemoryHandle pin, object memory)
    {
        Action unpin = () =>
        {
            Interlocked.Decrement(ref outstanding);
            pin.Dispose();
            GC.KeepAlive(memory);
        };
        Interlocked.Increment(ref outstanding);
        return (long)GCHandle.ToIntPtr(GCHandle.Alloc(unpin));
    }

    public static void End(long number)
    {
        var handle = GCHandle.FromIntPtr(new IntPtr(number));
        var unpin = (Action)handle.Target!;
        handle.Free();
        unpin();
    }

    public static void EndReturned()
    {
        while (Volatile.Read(ref outstanding) > 0 && TakeReturned() is not 0 and long number)
        {
            End(number);
        }
    }

    private static long TakeReturned()
    {
        lock (Gate)
        {
            return shim_take_returned_loan();
        }
    }
}
