using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace LibTensor;

/// <summary>
/// An object that owns native memory. It is freed by <see cref="Dispose"/>, by the
/// <see cref="Scope"/> that it was made in or, failing both, by the collector.
/// </summary>
public abstract class Resource : IDisposable
{
    // `state` is a disposed bit under a count of the calls in progress. Whoever leaves it disposed
    // and unused frees the handle.
    private const int Disposed = 1;
    private const int OneUse = 2;
    private int state;

    // The scope that owns this, and the links of its list. That scope's lock guards all three.
    internal Scope? Owner;
    internal Resource? Older;
    internal Resource? Newer;

    private protected Resource(long handle) => Handle = handle;

    /// <summary>Frees a resource that was never disposed.</summary>
    ~Resource()
    {
        if (MarkDisposed())
        {
            Free();
        }
    }

    /// <summary>Whether this was disposed, directly or by its scope.</summary>
    public bool IsDisposed => (Volatile.Read(ref state) & Disposed) != 0;

    internal long Handle { get; }

    internal Footprint? Footprint { get; private set; }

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

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void BeginUse()
    {
        if (!TryBeginUse())
        {
            ThrowDisposed();
        }
    }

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
    internal void EndUse()
    {
        if (Interlocked.Add(ref state, -OneUse) == Disposed)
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
        return seen == 0;
    }

    internal void Free()
    {
        ReleaseHandle();
        Footprint?.Drop();
        Loans.EndReturned();
    }

    [DoesNotReturn]
    internal void ThrowDisposed() =>
        throw new ObjectDisposedException(GetType().Name, "It was disposed, directly or by the scope that it was made in.");

    /// <summary>A constructor's last step, since another thread may then dispose the scope.</summary>
    private protected void Enlist(Footprint? footprint = null)
    {
        Footprint = footprint;
        footprint?.Hold();
        Scope.Give(this, Scope.Current);
    }

    private protected abstract void ReleaseHandle();
}
