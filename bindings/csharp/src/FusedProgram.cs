using System.Buffers;
using System.Linq.Expressions;
using LibTensor.Lambdas;

namespace LibTensor;

/// <summary>
/// A whole formula, computed in one call and one pass over memory. Compile it once and run it on inputs
/// of any dtypes, strides and shapes that broadcast. Any number of threads may run it.
/// </summary>
public sealed class FusedProgram : Resource
{
    // An estimate for the collector: a character gives at most one term, of about this size.
    private const long BytesPerCharacter = 64;

    private readonly string[] names;

    // Inputs after the named ones, which are the same in every run.
    private readonly Operand[] constants;

    private FusedProgram(string source, string[] names, IReadOnlyList<(string Name, Operand Value)> constants)
        : base(Create(source, names.Concat(constants.Select(constant => constant.Name))))
    {
        Source = source;
        Names = Array.AsReadOnly(this.names = names);
        this.constants = [.. constants.Select(constant => constant.Value)];
        Enlist(Footprint.Of(source.Length * BytesPerCharacter));
    }

    /// <summary>The text that was compiled. For a lambda, it is the translation, which the columns in errors refer to.</summary>
    public string Source { get; }

    /// <summary>The names of the inputs.</summary>
    public IReadOnlyList<string> Names { get; }

    /// <summary>Compiles NumPy-style text, such as <c>"mean(maximum(s * exp(z) - k, 0))"</c>, with the names of its inputs.</summary>
    /// <exception cref="BadFormatException">The text has a mistake, whose column the message gives.</exception>
    public static FusedProgram Compile(string source, params string[] names) =>
        new(source, [.. Argument.NotNull(names, nameof(names))], []);

    /// <summary>
    /// Compiles a lambda whose parameters have stated types and name the inputs, such as
    /// <c>(double x) =&gt; x &gt; 0 ? x : Math.Exp(x) - 1</c> or <c>(Tensor x) =&gt; x.Exp().Sum()</c>.
    /// </summary>
    /// <remarks>
    /// A parameter is a Tensor, a Complex, a bool, or of a built-in integer or floating type. The types choose what
    /// the operators mean; dtypes come from the inputs of each run. These translate:
    /// <list type="bullet">
    /// <item>Operators on tensors, as outside a lambda. <c>&amp;&amp;</c> and <c>||</c> work element by element.</item>
    /// <item>Operators on numbers, as in C#: integer <c>/</c> truncates and <c>%</c> has the sign of the dividend.
    /// But integer division by 0 gives 0, and a shift's count is not masked.</item>
    /// <item><c>c ? a : b</c>, which computes both sides.</item>
    /// <item>The methods of Math, MathF, double and float that have an elementwise operation of their meaning.</item>
    /// <item>The elementwise methods of Tensor, with Where, Clip, Real and Imag.</item>
    /// <item>An outermost Sum, Prod, Mean, Max, Min, Any, All or CountNonzero. C# allows no named arguments here:
    /// write <c>x.Sum(0, true)</c>.</item>
    /// <item>Conversions to int, long or double that widen, and from integers to float, which give int64 or float64.</item>
    /// <item>Whatever uses no parameter, such as a captured variable: a number of exactly that value, read now, once.</item>
    /// </list>
    /// </remarks>
    /// <exception cref="NotSupportedException">The message names something else, such as a captured tensor or a narrowing cast.</exception>
    public static FusedProgram Compile(LambdaExpression lambda)
    {
        var translator = new Translator(Argument.NotNull(lambda, nameof(lambda)));
        return new(translator.Source, translator.Names, translator.Constants);
    }

    /// <summary>Compiles text and runs it once: <c>Evaluate("a * x", ("a", 2), ("x", x))</c>.</summary>
    public static Tensor Evaluate(string source, params (string Name, Operand Value)[] inputs)
    {
        using FusedProgram program = Compile(source, [.. Argument.NotNull(inputs, nameof(inputs)).Select(input => input.Name)]);
        return program.Run(inputs);
    }

    /// <summary>Compiles a lambda and runs it once.</summary>
    public static Tensor Evaluate(LambdaExpression lambda, params (string Name, Operand Value)[] inputs)
    {
        using FusedProgram program = Compile(lambda);
        return program.Run(inputs);
    }

    /// <summary>Runs on a tensor or a number for each name, in any order: <c>Run(("a", 2), ("x", x))</c>.</summary>
    public Tensor Run(params (string Name, Operand Value)[] inputs) => Run(Argument.NotNull(inputs, nameof(inputs)), into: null);

    /// <summary>Runs on a tensor or a number for each name, in any order: <c>Run([("a", 2), ("x", x)], into: y)</c>.</summary>
    /// <param name="inputs">Each name once, with its value.</param>
    /// <param name="into">A tensor to write the result to and return.</param>
    public Tensor Run(ReadOnlySpan<(string Name, Operand Value)> inputs, Tensor? into)
    {
        int count = names.Length + constants.Length;
        Operand[] pooled = ArrayPool<Operand>.Shared.Rent(count);
        try
        {
            Span<Operand> ordered = pooled.AsSpan(0, count);
            PutInOrder(inputs, ordered[..names.Length]);
            constants.CopyTo(ordered[names.Length..]);
            return into?.Written(tsr_program_run_into(Scope.Current, this, ordered, into))
                ?? new(tsr_program_run(Scope.Current, this, ordered));
        }
        finally
        {
            ArrayPool<Operand>.Shared.Return(pooled, clearArray: true);
        }
    }

    /// <summary>The <see cref="Source"/>.</summary>
    public override string ToString() => Source;

    private protected override void ReleaseHandle() => Unguarded.tsr_program_release(Handle);

    private static long Create(string source, IEnumerable<string> names)
    {
        using Tensor packed = Text.Pack(names, nameof(names));
        return shim_program_compile(Scope.Current, source, packed);
    }

    private void PutInOrder(ReadOnlySpan<(string Name, Operand Value)> inputs, Span<Operand> ordered)
    {
        ordered.Clear();
        foreach ((string name, Operand value) in inputs)
        {
            int place = Array.IndexOf(names, Argument.NotNull(name, nameof(inputs)));
            if (place < 0 || !ordered[place].IsNull)
            {
                throw Misnamed(name, place < 0 ? "is unknown" : "is given twice");
            }
            ordered[place] = value.Required(name);
        }
        for (int place = 0; place < ordered.Length; place++)
        {
            if (ordered[place].IsNull)
            {
                throw Misnamed(names[place], "is missing");
            }
        }
    }

    private InvalidArgumentException Misnamed(string name, string fault) =>
        new($"the input \"{name}\" {fault}; the program takes ({string.Join(", ", names)})");
}
