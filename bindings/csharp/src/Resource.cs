using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace LibTensor;

/// <summary>
/// An object that owns native memory. It is freed by <see cref="Dispose"/>, by the
/// <see cref="Scope"/> that owns it or, once nothing refers to it, by the collector.
/// </summary>
public abstract class Resource : IDisposable
{
    // The count reads other threads' cache lines, so smaller tensors look at it only once for each batch of handles.
    private const long LeastChecked = 128 << 10;

    // `state` is two bits under a count of the calls in progress. Whoever leaves it disposed, unbiased
    // and unused frees the handle.
    private const int Disposed = 1;
    private const int Biased = 2;
    private const int OneUse = 4;
    private int state;

    // Atomic counts cost more than the crossing, so a resource that is used this often is biased to one thread, which
    // from then on counts its own uses without a fence. Any other that disposes it makes up for that by fencing all.
    private const int UsesUntilBiased = 1024;
    private int tally;
    private int favouredThread;
    private int favouredUses;

    // The scope that owns this, and the place in its roster. That scope's lock guards both.
    internal Scope? Owner;
    internal int Place;

    internal bool ScopeDisposedIt;

    private protected Resource(long handle) => Handle = handle;

    /// <summary>Frees a resource that was never disposed.</summary>
    ~Resource()
    {
        Owner?.Remove(this, isCollected: true);
        if (MarkDisposed())
        {
            Free();
        }
    }

    /// <summary>Whether this was disposed, directly or by its scope.</summary>
    public bool IsDisposed => (Volatile.Read(ref state) & Disposed) != 0;

    internal long Handle { get; }

    internal Footprint? Footprint { get; private set; }

    /// <summary>About how much memory this brought with it, which for a view is none.</summary>
    internal long Bytes { get; private set; }

    /// <summary>
    /// Frees the native memory, once any calls that are using it have returned. Later calls throw
    /// <see cref="ObjectDisposedException"/>. Any thread may dispose, any number of times.
    /// </summary>
    public void Dispose()
    {
        GC.SuppressFinalize(this);
        Owner?.Remove(this);
        if (MarkDisposed())
        {
            Free();
        }
    }

    /// <summary>Begins a use, and tells whether it is a favoured one, which <see cref="EndUse"/> needs on the same thread.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal bool BeginUse()
    {
        Footprint?.RequireValid();
        if (favouredThread != Environment.CurrentManagedThreadId)
        {
            BeginCountedUse();
            return false;
        }
        Volatile.Write(ref favouredUses, favouredUses + 1);
        if (IsDisposed)
        {
            EndUse(isFavoured: true);
            ThrowDisposed();
        }
        return true;
    }

    /// <summary>Begins a use that is never favoured, unless this is disposed.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal bool TryBeginUse()
    {
        int seen;
        do
        {
            seen = state;
            if ((seen & Disposed) != 0)
            {
                return false;
            }
        }
        while (Interlocked.CompareExchange(ref state, seen + OneUse, seen) != seen);
        return true;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void EndUse(bool isFavoured = false)
    {
        if (isFavoured)
        {
            Volatile.Write(ref favouredUses, favouredUses - 1);
            if (IsDisposed)
            {
                UnbiasIfUnused();
            }
        }
        else if (Interlocked.Add(ref state, -OneUse) == Disposed)
        {
            Free();
        }
    }

    /// <summary>Refuses further calls, and tells whether freeing falls to the caller.</summary>
    internal bool MarkDisposed()
    {
        // With no handle, this is the default context, or its constructor threw.
        if (Handle == 0)
        {
            return false;
        }
        int seen;
        do
        {
            seen = state;
        }
        while (Interlocked.CompareExchange(ref state, seen | Disposed, seen) != seen);
        if ((seen & (Disposed | Biased)) == Biased)
        {
            // After the fence, either that thread's use shows here, or it will see that this is disposed. That holds on
            // Arm64 too, where .NET's own collector relies on this fence in the same way.
            if (favouredThread != Environment.CurrentManagedThreadId)
            {
                Interlocked.MemoryBarrierProcessWide();
            }
            UnbiasIfUnused();
        }
        return seen == 0;
    }

    internal void Free()
    {
        ReleaseHandle();
        Footprint?.Drop();
        Unclosed.CountHandles(-1);
        Loans.EndReturned();
    }

    internal void RequireOpen()
    {
        if (IsDisposed)
        {
            ThrowDisposed();
        }
    }

    /// <summary>A constructor's last step, since another thread may then dispose the scope.</summary>
    /// <param name="scope">The scope that is to own this, if any.</param>
    /// <param name="bytes">Its <see cref="Bytes"/>.</param>
    /// <param name="footprint">What it holds that the library does not count.</param>
    private protected void Enlist(Scope? scope, long bytes = 0, Footprint? footprint = null)
    {
        (Bytes, Footprint) = (bytes, footprint);
        footprint?.Hold();
        Scope.Give(this, scope);
        // Only a tensor's size is known for sure.
        if (Unclosed.CountHandles(1) || bytes >= LeastChecked || this is not Tensor)
        {
            Collector.CollectIfDue();
        }
    }

    private protected abstract void ReleaseHandle();

    private void BeginCountedUse()
    {
        if (!TryBeginUse())
        {
            ThrowDisposed();
        }
        if (++tally == UsesUntilBiased)
        {
            int seen = state;
            if ((seen & (Disposed | Biased)) == 0 && Interlocked.CompareExchange(ref state, seen | Biased, seen) == seen)
            {
                favouredThread = Environment.CurrentManagedThreadId;
            }
        }
    }

    // Both the favoured thread and the one that disposed this may get here.
    private void UnbiasIfUnused()
    {
        if (Volatile.Read(ref favouredUses) != 0)
        {
            return;
        }
        int seen;
        do
        {
            seen = state;
        }
        while (Interlocked.CompareExchange(ref state, seen & ~Biased, seen) != seen);
        if (seen == (Disposed | Biased))
        {
            Free();
        }
    }

    [DoesNotReturn]
    private void ThrowDisposed() => throw new ObjectDisposedException(GetType().Name, ScopeDisposedIt
        ? "The scope that owned it has disposed it. Return it through scope.Keep(x), name it to any DisposeAllBut or, "
            + "for a static field or a cache, call x.Detach() where it is made."
        : "Its Dispose method was called.");
}
