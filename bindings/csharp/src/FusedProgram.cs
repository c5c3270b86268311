using System.Buffers;
using System.Linq.Expressions;
using LibTensor.Lambdas;

namespace LibTensor;

/// <summary>
/// A whole formula, computed in one call, with temporaries in cache. Compile it once and run it on inputs
/// of any dtypes, strides and shapes that broadcast. Any number of threads may run it. It belongs to no scope.
/// </summary>
public sealed class FusedProgram : Resource
{
    private readonly string[] names;
    private readonly Formula formula;
    private readonly Lambda? lambda;

    private FusedProgram(string source, string[] names, Formula formula, Lambda? lambda = null)
        : base(formula.Handle)
    {
        (Source, this.formula, this.lambda) = (source, formula, lambda);
        Names = Array.AsReadOnly(this.names = names);
        Enlist(scope: null);
    }

    /// <summary>The text that was compiled. For a lambda, it is the translation for tensors of the declared types.</summary>
    public string Source { get; }

    /// <summary>The names of the inputs.</summary>
    public IReadOnlyList<string> Names { get; }

    /// <summary>How many results it has. A lambda has one.</summary>
    public int ResultCount => formula.ResultCount;

    /// <summary>Compiles NumPy-style text, such as <c>"mean(maximum(s * exp(z) - k, 0))"</c>, with the names of its inputs.</summary>
    /// <exception cref="BadFormatException">The text has a mistake, whose column the message gives.</exception>
    public static FusedProgram Compile(string source, params string[] names)
    {
        string[] own = [.. Argument.NotNull(names, nameof(names))];
        return new(source, own, new Formula(source, own));
    }

    /// <summary>
    /// Compiles a lambda whose parameters have stated types and name the inputs, such as
    /// <c>(double x) =&gt; x &gt; 0 ? x : Math.Exp(x) - 1</c> or <c>(Tensor x) =&gt; x.Exp().Sum()</c>.
    /// </summary>
    /// <remarks>
    /// A parameter is a Tensor, a Complex, a bool, or of a built-in integer or floating type. A Tensor has its
    /// input's dtype. Any other input is converted to the declared type, as by <see cref="Tensor.AsType"/>, but a value that
    /// an integer type cannot hold is an <see cref="OutOfRangeException"/>. These translate:
    /// <list type="bullet">
    /// <item>Operators on tensors, as outside a lambda. <c>&amp;&amp;</c> and <c>||</c> work element by element.</item>
    /// <item>Operators on numbers, as in unchecked C#: integer <c>/</c> truncates and <c>%</c> has the sign of the dividend.
    /// No element throws: integer division by 0 gives 0, as does the sign of NaN.</item>
    /// <item><c>c ? a : b</c>, which computes both sides.</item>
    /// <item>The methods of Math, MathF, double and float that have an elementwise operation of their meaning.</item>
    /// <item>The elementwise methods of Tensor, with Where, Clip, Real and Imag.</item>
    /// <item>An outermost Sum, Prod, Mean, Max, Min, Any, All or CountNonzero. C# allows no named arguments here:
    /// write <c>x.Sum(0, true)</c>.</item>
    /// <item>Casts between numbers. One that narrows, or from int to float, takes a pass of its own, in slabs that stay in cache.</item>
    /// <item>Whatever uses no parameter, such as a captured variable: a number of exactly that value, read now, once.</item>
    /// </list>
    /// </remarks>
    /// <exception cref="NotSupportedException">The message names something else, such as a captured tensor or checked arithmetic.</exception>
    public static FusedProgram Compile(LambdaExpression lambda)
    {
        var compiled = new Lambda(Argument.NotNull(lambda, nameof(lambda)));
        return new(compiled.AsDeclared.Source, compiled.Names, compiled.AsDeclared.Last, compiled);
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
        using var use = Use.Of(this, "this");
        Operand[] pooled = ArrayPool<Operand>.Shared.Rent(names.Length);
        try
        {
            Span<Operand> ordered = pooled.AsSpan(0, names.Length);
            PutInOrder(inputs, ordered);
            return lambda?.Run(ordered, into) ?? formula.Run(ordered, into);
        }
        finally
        {
            ArrayPool<Operand>.Shared.Return(pooled, clearArray: true);
        }
    }

    /// <summary>Computes each result of a program that may have several, such as <c>"v = v + a * dt; x + v * dt, v"</c>.</summary>
    public Tensor[] RunAll(params (string Name, Operand Value)[] inputs) => RunAll(Argument.NotNull(inputs, nameof(inputs)), into: null);

    /// <summary>Computes each result of a program that may have several: <c>RunAll([("x", x), ("v", v)], into: [x, v])</c>.</summary>
    /// <param name="inputs">Each name once, with its value.</param>
    /// <param name="into">
    /// Tensors to write the results to and return, as if all inputs were read first. So each may be any input, but they may not overlap each other.
    /// </param>
    public Tensor[] RunAll(ReadOnlySpan<(string Name, Operand Value)> inputs, Tensor[]? into)
    {
        using var use = Use.Of(this, "this");
        Operand[] pooled = ArrayPool<Operand>.Shared.Rent(names.Length + (into?.Length ?? 0));
        try
        {
            Span<Operand> ordered = pooled.AsSpan(0, names.Length), targets = pooled.AsSpan(names.Length, into?.Length ?? 0);
            PutInOrder(inputs, ordered);
            if (into is null)
            {
                return lambda is null ? formula.RunAll(ordered) : [lambda.Run(ordered, null)];
            }
            for (int i = 0; i < into.Length; i++)
            {
                targets[i] = Argument.NotNull(into[i], nameof(into));
            }
            if (lambda is not null && into.Length == 1)
            {
                lambda.Run(ordered, into[0]);
            }
            else
            {
                formula.RunAll(ordered, targets);
            }
            return into;
        }
        finally
        {
            ArrayPool<Operand>.Shared.Return(pooled, clearArray: true);
        }
    }

    /// <summary>The <see cref="Source"/>.</summary>
    public override string ToString() => Source;

    private protected override void ReleaseHandle()
    {
        formula.Dispose();
        lambda?.Dispose();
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
