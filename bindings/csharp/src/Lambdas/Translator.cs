using System.Globalization;
using System.Linq.Expressions;
using System.Numerics;
using System.Reflection;
using static LibTensor.Lambdas.Phrase;

namespace LibTensor.Lambdas;

/// <summary>Writes a lambda as a program's text. Where an operator means something else there, C#'s meaning is spelled out.</summary>
internal sealed class Translator
{
    private static readonly Phrase Zero = new("0");

    private readonly Dependence dependence;
    private readonly Numbers numbers;

    public Translator(LambdaExpression lambda)
    {
        Names = [.. lambda.Parameters.Select(NameOf)];
        dependence = new(lambda.Parameters);
        numbers = new(Names);
        Source = Outermost(lambda.Body).Text;
    }

    public string[] Names { get; }

    public string Source { get; }

    public IReadOnlyList<(string Name, Operand Value)> Constants => numbers.Inputs;

    private static string NameOf(ParameterExpression parameter) =>
        !IsLibraryType(parameter.Type) && parameter.Type != typeof(bool) && !IsInteger(parameter.Type) && !IsReal(parameter.Type)
            ? throw Refusal($"the parameter {parameter.Name} of type {parameter.Type.Name}", "use Tensor, Complex, bool or a built-in integer or floating type")
            : parameter.Name ?? throw Refusal("a parameter without a name");

    // The types whose operators mean what the text's do.
    private static bool IsLibraryType(Type? type) => type == typeof(Tensor) || type == typeof(Complex);

    private static bool IsInteger(Type type) => !type.IsEnum && Type.GetTypeCode(type) is >= TypeCode.SByte and <= TypeCode.UInt64;

    private static bool IsReal(Type type) => type == typeof(double) || type == typeof(float);

    private static bool Widens(UnaryExpression conversion) => (conversion.Operand.Type, conversion.Type) switch
    {
        (Type from, Type to) when to == typeof(int) || to == typeof(long) => IsInteger(from) && Type.GetTypeCode(from) < Type.GetTypeCode(to),
        (Type from, Type to) => from == typeof(float) && to == typeof(double),
    };

    private static NotSupportedException Refusal(string construct, string? advice = null) =>
        new($"a fused lambda cannot hold {construct}{(advice is null ? "" : "; " + advice)}");

    private static string Describe(MemberInfo member) => $"{member.DeclaringType?.Name}.{member.Name}";

    // The interpreter starts far sooner than the compiler, and each node runs once.
    private static object? ValueOf(Expression node) => node is ConstantExpression constant
        ? constant.Value
        : Expression.Lambda<Func<object?>>(Expression.Convert(node, typeof(object))).Compile(preferInterpretation: true)();

    private static void RequireKnownOperator(MethodInfo? method)
    {
        if (method is not null && !IsLibraryType(method.DeclaringType))
        {
            throw Refusal($"the operator {Describe(method)}");
        }
    }

    private Phrase Outermost(Expression body)
    {
        if (body is not MethodCallExpression call || Vocabulary.Reduction(call.Method) is not string reduction)
        {
            return Translate(body);
        }
        List<Phrase> parts = [Translate(call.Object!)];
        foreach (Expression argument in ArgumentsBeforeInto(call))
        {
            object? option = dependence.Varies(argument)
                ? throw Refusal($"an axis or keepDims of {Describe(call.Method)} that depends on a parameter")
                : ValueOf(argument);
            if (option is Axes { Count: not TSR_ALL_AXES } axes)
            {
                List<string> listed = [];
                foreach (int axis in axes)
                {
                    listed.Add(axis.ToString(CultureInfo.InvariantCulture));
                }
                parts.Add(new(listed.Count == 1 ? $"axis={listed[0]}" : $"axis=({string.Join(", ", listed)})"));
            }
            else if (option is true)
            {
                parts.Add(new("keepdims=True"));
            }
        }
        return Call(reduction, [.. parts]);
    }

    private Phrase Translate(Expression node)
    {
        Dependence.RequireStack();
        return !dependence.Varies(node) ? Number(node) : node switch
        {
            ParameterExpression parameter => new(parameter.Name!),
            UnaryExpression unary => Unary(unary),
            BinaryExpression binary => Binary(binary),
            ConditionalExpression choice => Call("where", Translate(choice.Test), Translate(choice.IfTrue), Translate(choice.IfFalse)),
            MethodCallExpression call => Method(call),
            MemberExpression member => throw Refusal($"the member {Describe(member.Member)}"),
            _ => throw Refusal($"an expression of kind {node.NodeType}"),
        };
    }

    private Phrase Number(Expression node)
    {
        // A tensor is refused unevaluated, so that none is computed only to be dropped.
        bool isTensor = node.Type == typeof(Tensor);
        if (!isTensor && node is UnaryExpression { NodeType: ExpressionType.Convert } wrapper && wrapper.Type == typeof(Operand))
        {
            return Number(wrapper.Operand);
        }
        object? value = isTensor ? null : ValueOf(node);
        if (isTensor || value is Operand { Tensor: not null })
        {
            string name = node is MemberExpression member ? $"the captured tensor {member.Member.Name}" : "a tensor that comes from no parameter";
            throw Refusal(name, "make it a parameter");
        }
        return Numbers.Unbox(value) is { IsNumber: true } number
            ? numbers.Spell(number)
            : throw Refusal(value is null ? "null" : $"a value of type {value.GetType().Name}");
    }

    private Phrase Unary(UnaryExpression node)
    {
        if (node.NodeType == ExpressionType.Convert)
        {
            return Conversion(node);
        }
        RequireKnownOperator(node.Method);
        return node.NodeType switch
        {
            ExpressionType.Negate => Prefix("-", Translate(node.Operand)),
            ExpressionType.UnaryPlus => Prefix("+", Translate(node.Operand)),
            ExpressionType.Not when node.Type == typeof(bool) || node.Method?.Name == "op_LogicalNot" => Call("logical_not", Translate(node.Operand)),
            ExpressionType.Not or ExpressionType.OnesComplement => Prefix("~", Translate(node.Operand)),
            ExpressionType.IsTrue => Translate(node.Operand),
            _ => throw Refusal($"the operator {node.NodeType}"),
        };
    }

    // The text has no casts, but a product widens. A function of a number is an ordinary int64 or float64.
    private Phrase Conversion(UnaryExpression node)
    {
        (Type from, Type to) = (node.Operand.Type, node.Type);
        if (to == typeof(Operand) || to == typeof(Operand?))
        {
            // The compiler widens a number on its way to an operand, where it has no width.
            return Translate(node.Operand is UnaryExpression { NodeType: ExpressionType.Convert } inner && Widens(inner) ? inner.Operand : node.Operand);
        }
        if (from == to || (to == typeof(Complex) && (IsReal(from) || IsInteger(from))))
        {
            return Translate(node.Operand);
        }
        string factor = Widens(node) ? (IsReal(to) ? "abs(1.0)" : "abs(1)")
            : IsInteger(from) && IsReal(to) ? "1.0"
            : throw Refusal($"the conversion from {from.Name} to {to.Name}");
        return Infix(Translate(node.Operand), "*", new(factor));
    }

    private Phrase Binary(BinaryExpression node)
    {
        RequireKnownOperator(node.Method);
        switch (node.NodeType)
        {
            case ExpressionType.AndAlso or ExpressionType.OrElse:
                return Call(node.NodeType == ExpressionType.AndAlso ? "logical_and" : "logical_or", Translate(node.Left), Translate(node.Right));
            case ExpressionType.Equal or ExpressionType.NotEqual when !node.Left.Type.IsValueType:
                throw Refusal($"{Vocabulary.Symbol(node.NodeType)} between tensors, which compares references", $"use Tensor.{node.NodeType}");
            case ExpressionType.Divide or ExpressionType.Modulo when IsInteger(node.Type):
                return IntegerDivision(node);
            case ExpressionType.Modulo when IsReal(node.Type):
                Phrase dividend = Translate(node.Left);
                Phrase divisor = Translate(Expression.Call(typeof(Math), nameof(Math.Abs), null, node.Right));
                return Call("copysign", Infix(Call("abs", dividend), "%", divisor), dividend);
            default:
                string symbol = Vocabulary.Symbol(node.NodeType) ?? throw Refusal($"the operator {node.NodeType}");
                return Infix(Translate(node.Left), symbol, Translate(node.Right));
        }
    }

    // C# rounds a quotient towards zero, and the text rounds it down.
    private Phrase IntegerDivision(BinaryExpression node)
    {
        (Phrase a, Phrase b) = (Translate(node.Left), Translate(node.Right));
        Phrase remainder = Infix(a, "%", b);
        Phrase differs = Infix(Infix(remainder, "!=", Zero), "&", Infix(Infix(a, "<", Zero), "^", Infix(b, "<", Zero)));
        return node.NodeType == ExpressionType.Divide
            ? Infix(Infix(a, "//", b), "+", differs)
            : Call("where", differs, Infix(remainder, "-", b), remainder);
    }

    private Phrase Method(MethodCallExpression call)
    {
        MethodInfo method = call.Method;
        if (method.DeclaringType == typeof(Tensor) && method.Name == "op_True")
        {
            return Translate(call.Arguments[0]);
        }
        if (Vocabulary.IsMath(method) && method.Name == nameof(Math.Log) && call.Arguments.Count == 2)
        {
            Expression Log(Expression x) => Expression.Call(method.DeclaringType!, method.Name, null, x);
            return Translate(Expression.Divide(Log(call.Arguments[0]), Log(call.Arguments[1])));
        }
        if (Vocabulary.Reduction(method) is not null)
        {
            throw Refusal($"{Describe(method)} inside another operation", "a reduction must be outermost");
        }
        string function = Vocabulary.Function(method)
            ?? throw Refusal($"the method {Describe(method)}({string.Join(", ", method.GetParameters().Select(parameter => parameter.ParameterType.Name))})");
        Expression[] arguments = ArgumentsBeforeInto(call);
        if (call.Object is null)
        {
            return Call(function, [.. arguments.Select(Translate)]);
        }
        Phrase x = Translate(call.Object);
        return function == "clip" ? Clip(x, arguments[0], arguments[1]) : Call(function, x);
    }

    private Phrase Clip(Phrase x, Expression low, Expression high) => (Bound(low), Bound(high)) switch
    {
        (Phrase least, Phrase most) => Call("clip", x, least, most),
        (Phrase least, null) => Call("maximum", x, least),
        (null, Phrase most) => Call("minimum", x, most),
        _ => x,
    };

    private Phrase? Bound(Expression node)
    {
        if (dependence.Varies(node))
        {
            return Translate(node);
        }
        return ValueOf(node) is Operand { IsNull: false } bound ? Number(Expression.Constant(bound)) : null;
    }

    private Expression[] ArgumentsBeforeInto(MethodCallExpression call)
    {
        if (call.Method.GetParameters().LastOrDefault()?.Name != "into")
        {
            return [.. call.Arguments];
        }
        return dependence.Varies(call.Arguments[^1]) || ValueOf(call.Arguments[^1]) is not null
            ? throw Refusal($"the into argument of {Describe(call.Method)}", "pass it to Run")
            : [.. call.Arguments.SkipLast(1)];
    }
}
