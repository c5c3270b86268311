namespace LibTensor;

/// <summary>The settings of a new <see cref="Context"/>. Zero selects each one's default.</summary>
public sealed class ContextOptions
{
    /// <summary>As <see cref="Threads"/>, one thread for each core that the process may use.</summary>
    public const int AllCores = TSR_ALL_CORES;

    /// <summary>As <see cref="CacheMebibytes"/>, keeps no freed blocks.</summary>
    public const int NoCache = TSR_NO_CACHE;

    /// <summary>1 (the default) to 1024 threads, the caller's included, or <see cref="AllCores"/>.</summary>
    public int Threads { get; set; }

    /// <summary>When to use oneDNN.</summary>
    public Backend Backend { get; set; }

    /// <summary>The bound on large freed blocks kept for reuse: 64 by default, or <see cref="NoCache"/>.</summary>
    public int CacheMebibytes { get; set; }

    /// <summary>The bound on bytes in use; none by default.</summary>
    public ulong MemoryLimit { get; set; }
}
