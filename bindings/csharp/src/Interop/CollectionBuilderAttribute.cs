#if !NET8_0_OR_GREATER
namespace System.Runtime.CompilerServices;

/// <summary>The compiler knows this attribute by name, and netstandard2.1 lacks it.</summary>
[AttributeUsage(AttributeTargets.Struct)]
internal sealed class CollectionBuilderAttribute(Type builderType, string methodName) : Attribute
{
    public Type BuilderType { get; } = builderType;

    public string MethodName { get; } = methodName;
}
#endif
