using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace LibTensor.Tests;

internal static class LoadingTests
{
    public static void AMissingOrForeignNativeGivesAnErrorThatNamesTheSystem()
    {
        using var folder = new TemporaryFolder();
        File.WriteAllText(folder["foreign.dll"], "This is a library for no system at all.");
        foreach (string file in new[] { "missing.dll", "foreign.dll" })
        {
            Type library = new FixedContext(folder[file]).LoadFromAssemblyPath(typeof(Library).Assembly.Location).GetType(typeof(Library).FullName!)!;
            Exception error = Throws<TargetInvocationException>(() => library.GetProperty(nameof(Library.Version))!.GetValue(null)).InnerException!;
            var explained = (DllNotFoundException)(error is TypeInitializationException ? error.InnerException! : error);
            Mentions(RuntimeInformation.OSDescription, explained);
            Mentions(error == explained ? $"on {RuntimeInformation.RuntimeIdentifier} " : $"on {RuntimeInformation.ProcessArchitecture} ", explained);
            True(explained.InnerException is DllNotFoundException or BadImageFormatException);
        }
    }

    public static void AHostsOwnResolverStaysInCharge()
    {
        Assembly copy = new AssemblyLoadContext(null).LoadFromAssemblyPath(typeof(Library).Assembly.Location);
        int asked = 0;
        NativeLibrary.SetDllImportResolver(copy, (name, _, paths) =>
        {
            ++asked;
            return NativeLibrary.Load(name, typeof(Library).Assembly, paths);
        });
        True(Library.Version.Equals(copy.GetType(typeof(Library).FullName!)!.GetProperty(nameof(Library.Version))!.GetValue(null)));
        True(asked > 0);
    }

    // A string would cross in Windows's ANSI code page, and the C library has another name on each system.
    public static void OnlyTheWrapperIsImportedAndOnlyPlainValuesCross()
    {
        MethodInfo[] imports = [.. typeof(Library).Assembly.GetTypes()
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static))
            .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl))];
        Same<string>(["tensor_csharp"], [.. imports.Select(method => method.GetCustomAttribute<DllImportAttribute>()!.Value).Distinct()]);
        var crossing = imports.SelectMany(method => method.GetParameters().Append(method.ReturnParameter)).Select(parameter => parameter.ParameterType);
        Same<string>(
            ["CountedArray", "Double", "Int32", "Int64", "IntPtr", "Void"],
            [.. crossing.Where(type => !type.IsPointer).Select(type => type.Name).Distinct().Order(StringComparer.Ordinal)]);
    }

    private sealed class FixedContext(string native) : AssemblyLoadContext
    {
        protected override IntPtr LoadUnmanagedDll(string unmanagedDllName) => LoadUnmanagedDllFromPath(native);
    }
}
