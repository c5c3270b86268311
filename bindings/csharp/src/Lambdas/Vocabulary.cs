using System.Linq.Expressions;
using System.Numerics;
using System.Reflection;

namespace LibTensor.Lambdas;

/// <summary>What a program's text calls the types, operators and methods of C#.</summary>
internal static partial class Vocabulary
{
    public static NotSupportedException Refusal(string construct, string? advice = null) =>
        new($"a fused lambda cannot hold {construct}{(advice is null ? "" : "; " + advice)}");

    public static bool IsBuiltIn(Type type) => type.IsPrimitive && DTypeOf(type) != 0;

    /// <summary>The dtype that a type computes in, or 0 if it has none of its own.</summary>
    public static DType DTypeOf(Type type) => (type.IsEnum ? TypeCode.Object : Type.GetTypeCode(type)) switch
    {
        TypeCode.Boolean => DType.Bool,
        TypeCode.SByte => DType.Int8,
        TypeCode.Int16 => DType.Int16,
        TypeCode.Int32 => DType.Int32,
        TypeCode.Int64 => DType.Int64,
        TypeCode.Byte => DType.UInt8,
        TypeCode.UInt16 => DType.UInt16,
        TypeCode.UInt32 => DType.UInt32,
        TypeCode.UInt64 => DType.UInt64,
        TypeCode.Single => DType.Float32,
        TypeCode.Double => DType.Float64,
        _ => type == typeof(Complex) ? DType.Complex128 : 0,
    };

    public static string? Symbol(ExpressionType type) => type switch
    {
        ExpressionType.Add => "+",
        ExpressionType.Subtract => "-",
        ExpressionType.Multiply => "*",
        ExpressionType.Divide => "/",
        ExpressionType.Modulo => "%",
        ExpressionType.And => "&",
        ExpressionType.Or => "|",
        ExpressionType.ExclusiveOr => "^",
        ExpressionType.LeftShift => "<<",
        ExpressionType.RightShift => ">>",
        ExpressionType.Equal => "==",
        ExpressionType.NotEqual => "!=",
        ExpressionType.LessThan => "<",
        ExpressionType.LessThanOrEqual => "<=",
        ExpressionType.GreaterThan => ">",
        ExpressionType.GreaterThanOrEqual => ">=",
        _ => null,
    };

    public static string? Reduction(MethodInfo method) =>
        method.DeclaringType == typeof(Tensor) ? Reductions.GetValueOrDefault(method.Name) : null;

    public static string? Function(MethodInfo method) =>
        method.DeclaringType == typeof(Tensor) ? TensorFunctions.GetValueOrDefault(method.Name)
        : IsMath(method) ? MathFunction(method.Name, method.GetParameters().Length)
        : null;

    public static bool IsMath(MethodInfo method) => method.IsStatic && method.DeclaringType is Type type
        && (type == typeof(Math) || type == typeof(MathF) || type == typeof(double) || type == typeof(float));

    private static string? MathFunction(string name, int arity) => (name, arity) switch
    {
        ("Abs" or "Sign" or "Sqrt" or "Floor" or "Round" or "Exp" or "Log" or "Log2" or "Log10", 1) => TensorFunctions[name],
        ("Sin" or "Cos" or "Tan" or "Asin" or "Acos" or "Atan", 1) => TensorFunctions[name],
        ("Sinh" or "Cosh" or "Tanh" or "Asinh" or "Acosh" or "Atanh" or "IsNaN" or "IsFinite", 1) => TensorFunctions[name],
        ("Pow" or "Atan2" or "CopySign" or "Hypot", 2) => TensorFunctions[name],
        ("Ceiling", 1) => "ceil",
        ("Truncate", 1) => "trunc",
        ("IsInfinity", 1) => "isinf",
        ("IsNegative", 1) => "signbit",
        ("Max", 2) => "maximum",
        ("Min", 2) => "minimum",
        ("Clamp", 3) => "clip",
        _ => null,
    };
}
