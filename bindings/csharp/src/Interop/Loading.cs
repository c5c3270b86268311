using System.Reflection;
using System.Runtime.InteropServices;

namespace LibTensor.Interop;

// .NET picks and finds the native library. This only explains a failure, for which .NET names neither system nor package.
internal static partial class NativePINVOKE
{
#if NET
    // Each import asks once.
    private static IntPtr wrapper;

    static NativePINVOKE()
    {
        try
        {
            NativeLibrary.SetDllImportResolver(
                typeof(NativePINVOKE).Assembly,
                (name, assembly, paths) => wrapper != 0 ? wrapper : wrapper = Explained(() => NativeLibrary.Load(name, assembly, paths)));
        }
        catch (InvalidOperationException)
        {
            // The host has set a resolver of its own.
        }
    }

    private static string SystemName => RuntimeInformation.RuntimeIdentifier;
#else
    // netstandard2.1 has no resolvers, so its error comes inside a TypeInitializationException.
    static NativePINVOKE() => Explained(tsr_version);

    private static string SystemName => $"{RuntimeInformation.ProcessArchitecture}";
#endif

    private static IntPtr Explained(Func<IntPtr> load)
    {
        try
        {
            return load();
        }
        catch (Exception error) when (error is DllNotFoundException or BadImageFormatException)
        {
            string? runtimes = typeof(NativePINVOKE).Assembly.GetCustomAttributes<AssemblyMetadataAttribute>().First(fact => fact.Key == "NativeRuntimes").Value;
            throw new DllNotFoundException(
                $"LibTensor cannot load its native library on {SystemName} ({RuntimeInformation.OSDescription}). Its package has natives for: {runtimes}.", error);
        }
    }
}
