namespace LibTensor.Tests;

internal static class ProgramTests
{
    public static void InputsAreMatchedByNameAndMayBeNumbers()
    {
        var program = FusedProgram.Compile("a * x - σ", "a", "x", "σ");
        Tensor x = Tensor.From([1f, 2f]);
        Holds<float>(program.Run(("σ", 0.5), ("x", x), ("a", 3)), [2.5f, 5.5f]);
        True(ReferenceEquals(x, program.Run([("a", x), ("x", x), ("σ", 1)], into: x)));
        Holds<float>(x, [0, 3]);
        Equal("a x σ", string.Join(" ", program.Names));
    }

    public static void OneCallCompilesAndRuns()
    {
        Holds<long>(FusedProgram.Evaluate("sum(x * k, axis=0)", ("x", Counting(2, 2)), ("k", 2)), [4, 8]);
        Near(FusedProgram.Evaluate("2 * pi"), [Math.Tau]);
    }

    public static void SeveralResultsMayOverwriteTheInputs()
    {
        var step = FusedProgram.Compile("v = v - k * x; x + v, v, sum(x)", "x", "v", "k");
        Tensor x = Tensor.From([2.0, 4]), v = Tensor.From([0.0, 1]);
        Equal(3, step.ResultCount);
        Tensor[] results = step.RunAll(("x", x), ("v", v), ("k", 0.5));
        Holds<double>(results[0], [1, 3]);
        Holds<double>(results[2], [6]);
        step.RunAll([("x", x), ("v", v), ("k", 0.5)], into: [x, v, results[2]]);
        Holds<double>(x, [1, 3]);
        Holds<double>(v, [-1, -1]);
        Mentions("has 3 results", Throws<InvalidArgumentException>(() => step.RunAll([("x", x), ("v", v), ("k", 0)], into: [x])));
    }

    public static void ALambdaHasOneResult()
    {
        var twice = FusedProgram.Compile((double x) => 2 * x);
        Tensor[] results = twice.RunAll(("x", 3));
        twice.RunAll([("x", results[0])], into: results);
        Holds<double>(results.Single(), [12]);
    }

    public static void TruthsCountAsOneAmongNumbers() => Holds<long>(FusedProgram.Evaluate("a + b", ("a", true), ("b", true)), [2]);

    public static void AMistakeNamesItsCause()
    {
        var program = FusedProgram.Compile("a + b", "a", "b");
        Mentions("column 5: unknown name \"spot\"", Throws<BadFormatException>(() => FusedProgram.Compile("1 + spot")));
        Mentions("\"b\" is missing", Throws<InvalidArgumentException>(() => program.Run(("a", 1))));
        Mentions("\"c\" is unknown", Throws<InvalidArgumentException>(() => program.Run(("c", 1))));
        Mentions("\"a\" is given twice", Throws<InvalidArgumentException>(() => program.Run(("a", 1), ("a", 1))));
        Throws<InvalidArgumentException>(() => FusedProgram.Compile("a", "a", "a"));
        Throws<ShapeMismatchException>(() => program.Run(("a", Counting(2)), ("b", Counting(3))));
    }

    public static void ThreadsShareAProgram()
    {
        var program = FusedProgram.Compile("sum(x * k)", "x", "k");
        Tensor x = Counting(100);
        Parallel.For(0, 1000, k => Equal(4950L * k, program.Run(("x", x), ("k", k)).ToScalar<long>()));
    }
}
