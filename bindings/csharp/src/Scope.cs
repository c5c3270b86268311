using System.Diagnostics.CodeAnalysis;

namespace LibTensor;

/// <summary>
/// Owns every <see cref="Resource"/> made while it is open, and disposes them together. A scope
/// follows the flow of execution: it lasts across <c>await</c>, and tasks and threads started
/// inside it share it. Work that outlasts it continues in the nearest scope that is still open.
/// </summary>
public sealed class Scope : IDisposable
{
    // Tensors released in one native call.
    private const int BatchSize = 64;

    private static readonly AsyncLocal<Scope?> Innermost = new();

    private readonly object gate = new();
    private volatile Scope? outer;
    private volatile bool closed;
    private Resource? newest;

    private Scope(Scope? outer, Context context, Watch? watch)
    {
        this.outer = outer;
        Context = context;
        Watch = watch;
        watch?.Join();
        Innermost.Value = this;
    }

    /// <summary>The context that operations in this scope use.</summary>
    public Context Context { get; }

    /// <summary>
    /// How far the latest long operation has got, from 0 to 1, in a scope that was opened with a token or in one
    /// that <see cref="Open()"/> opened inside it. An operation reports about every 10 ms, but not when it ends.
    /// This is 0 before the first report, once those scopes are disposed, and in all others. Any thread may read it.
    /// </summary>
    public double Progress => Watch?.Fraction ?? 0;

    internal static Scope? Current => NearestOpen(Innermost.Value);

    /// <summary>Null unless this scope, or one around it, was opened with a token.</summary>
    internal Watch? Watch { get; }

    /// <summary>Opens a scope with the same context and token as the one around it.</summary>
    public static Scope Open()
    {
        Scope? outer = Current;
        return new(outer, outer?.Context ?? Context.Default, outer?.Watch);
    }

    /// <summary>Opens a scope whose operations use a context, which the scope does not own. It keeps the token of the one around it.</summary>
    public static Scope Open(Context context)
    {
        Scope? outer = Current;
        return outer?.Watch is Watch watch ? Open(context, watch.Token) : new(outer, Argument.NotNull(context, nameof(context)), null);
    }

    /// <summary>Opens a scope whose operations can be canceled and followed, with the context of the one around it.</summary>
    /// <inheritdoc cref="Open(Context, CancellationToken)" path="/remarks"/>
    public static Scope Open(CancellationToken cancellationToken) => Open(Context.Current, cancellationToken);

    /// <summary>Opens a scope whose operations use a context, and can be canceled and followed.</summary>
    /// <remarks>
    /// Once the token is canceled, a running operation stops at its next report of <see cref="Progress"/>, and no other that
    /// computes or copies starts. They throw <see cref="TensorCanceledException"/>, an <see cref="OperationCanceledException"/>.
    /// The token replaces that of any scope around, so <see cref="CancellationToken.None"/> lets clean-up run.
    /// </remarks>
    public static Scope Open(Context context, CancellationToken cancellationToken) =>
        new(Current, context, Watch.Over(context, cancellationToken));

    /// <summary>
    /// Lets a resource outlive this scope by handing it to the scope around this one or, if there is
    /// none, to the caller. One that this scope does not own is left as it is.
    /// </summary>
    /// <returns>The same resource.</returns>
    public T Keep<T>(T resource)
        where T : Resource
    {
        if (Disown(resource))
        {
            Give(resource, outer);
        }
        return resource;
    }

    /// <summary>
    /// Takes a resource out of this scope and hands it to the caller, whatever scopes lie around.
    /// One that this scope does not own is left as it is.
    /// </summary>
    /// <returns>The same resource.</returns>
    public T Detach<T>(T resource)
        where T : Resource
    {
        Disown(resource);
        return resource;
    }

    /// <summary>Disposes all that the scope owns. Any thread may dispose, any number of times.</summary>
    public void Dispose()
    {
        Resource? owned;
        bool wasOpen;
        lock (gate)
        {
            wasOpen = !closed;
            closed = true;
            owned = newest;
            newest = null;
        }
        // Scopes that close out of order would otherwise form an ever longer chain.
        outer = NearestOpen(outer);
        if (Innermost.Value == this)
        {
            Innermost.Value = outer;
        }
        DisposeAll(owned);
        if (wasOpen)
        {
            Watch?.Leave();
        }
    }

    /// <summary>Gives a resource to the first open scope from `scope` outwards, if there is one.</summary>
    internal static void Give(Resource resource, Scope? scope)
    {
        while (scope is not null && !scope.TryAdd(resource))
        {
            scope = scope.outer;
        }
    }

    internal bool Remove(Resource resource)
    {
        lock (gate)
        {
            if (closed || resource.Owner != this)
            {
                return false;
            }
            if (resource.Older is not null)
            {
                resource.Older.Newer = resource.Newer;
            }
            (resource.Newer is null ? ref newest : ref resource.Newer.Older) = resource.Older;
            Unlink(resource);
            return true;
        }
    }

    private static Scope? NearestOpen(Scope? scope)
    {
        while (scope is { closed: true })
        {
            scope = scope.outer;
        }
        return scope;
    }

    private static void Unlink(Resource resource) => (resource.Older, resource.Newer, resource.Owner) = (null, null, null);

    [SuppressMessage("Usage", "CA1816", Justification = "A scope disposes on its resources' behalf.")]
    private static unsafe void DisposeAll(Resource? next)
    {
        long* batch = stackalloc long[BatchSize];
        int count = 0;
        while (next is Resource resource)
        {
            next = resource.Older;
            Unlink(resource);
            GC.SuppressFinalize(resource);
            if (!resource.MarkDisposed())
            {
                continue;
            }
            if (resource is not Tensor)
            {
                resource.Free();
                continue;
            }
            resource.Footprint?.Drop();
            batch[count++] = resource.Handle;
            if (count == BatchSize)
            {
                tsr_release_many(count, batch);
                count = 0;
            }
        }
        tsr_release_many(count, batch);
        Loans.EndReturned();
    }

    private bool Disown(Resource resource)
    {
        bool removed = Remove(Argument.NotNull(resource, nameof(resource)));
        if (resource.IsDisposed)
        {
            resource.ThrowDisposed();
        }
        return removed;
    }

    private bool TryAdd(Resource resource)
    {
        lock (gate)
        {
            if (closed)
            {
                return false;
            }
            resource.Owner = this;
            resource.Older = newest;
            if (newest is not null)
            {
                newest.Newer = resource;
            }
            newest = resource;
            return true;
        }
    }
}
