namespace LibTensor;

/// <summary>
/// A Philox4x32-10 generator. A value depends only on seed, stream, distribution, dtype and
/// position, and n values advance the position by n. Threads that share a generator take turns.
/// </summary>
public sealed partial class Rng : Resource
{
    /// <summary>A generator at position 0. The streams of one seed are independent.</summary>
    public Rng(ulong seed, ulong stream = 0)
        : base(tsr_rng_create(Scope.Current, (long)seed, (long)stream)) => Enlist();

    /// <summary>The position of the next value. Setting it takes constant time.</summary>
    public ulong Position
    {
        get => (ulong)tsr_rng_position(this);
        set => tsr_rng_seek(this, (long)value);
    }

    /// <summary>What the generated layer locks during each call.</summary>
    internal object Gate { get; } = new();

    private protected override void ReleaseHandle() => Unguarded.tsr_rng_release(Handle);
}
