using System.Runtime.CompilerServices;

namespace LibTensor.Interop;

/// <summary>Keeps a resource from being freed, by Dispose or by the collector, during one call.</summary>
internal readonly ref struct Use
{
    private readonly Resource? resource;
    private readonly bool isFavoured;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Use(Resource begun, bool favoured = false)
    {
        resource = begun;
        isFavoured = favoured;
    }

    public long Handle => resource?.Handle ?? 0;

    // The default context has no handle. Not counting its uses keeps threads off a shared cache line.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Use Of(Resource? resource, string name)
    {
        if (Argument.NotNull(resource, name).Handle == 0)
        {
            return default;
        }
        return new(resource!, resource!.BeginUse());
    }

    /// <summary>The context for a call in a scope or, with null, in none.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Use OfContext(Scope? scope, string name) =>
        scope is null ? default
        : scope.Watch is Watch watch && watch.TryBeginCall(scope.Context) ? new(watch)
        : Of(scope.Context, name);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Use OfOptional(Resource? resource, string name) => resource is null ? default : Of(resource, name);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Dispose() => resource?.EndUse(isFavoured);
}
