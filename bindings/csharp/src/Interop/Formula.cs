namespace LibTensor.Interop;

/// <summary>One compiled text. A <see cref="FusedProgram"/> has one or, if it comes from a lambda, may have several.</summary>
internal sealed class Formula : Resource
{
    public Formula(string source, IEnumerable<string> names)
        : base(Create(source, names)) => Enlist(scope: null);

    public Tensor Run(ReadOnlySpan<Operand> inputs, Tensor? into) =>
        into?.Written(tsr_program_run_into(Scope.Current, this, inputs, into)) ?? new(tsr_program_run(Scope.Current, this, inputs));

    public int ResultCount => tsr_program_result_count(this);

    public unsafe Tensor[] RunAll(ReadOnlySpan<Operand> inputs)
    {
        var results = new Tensor[ResultCount];
        long* made = stackalloc long[results.Length];
        shim_program_run_all(Scope.Current, this, inputs, made);
        for (int i = 0; i < results.Length; i++)
        {
            results[i] = new(made[i]);
        }
        return results;
    }

    public void RunAll(ReadOnlySpan<Operand> inputs, ReadOnlySpan<Operand> into) =>
        shim_program_run_all_into(Scope.Current, this, inputs, into);

    private protected override void ReleaseHandle() => Unguarded.tsr_program_release(Handle);

    // In the default context, since it outlives the scope and would use up that context's limit.
    private static long Create(string source, IEnumerable<string> names)
    {
        using Tensor packed = Text.Pack(names, nameof(names));
        return shim_program_compile(null, source, packed);
    }
}
