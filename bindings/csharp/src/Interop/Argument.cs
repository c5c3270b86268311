using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace LibTensor.Interop;

internal static class Argument
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T NotNull<T>([NotNull] T? value, string name)
        where T : class
    {
        if (value is null)
        {
            ThrowNull(name);
        }
        return value;
    }

    /// <summary>A C flag that is set on a condition.</summary>
    public static int Flag(bool condition, int flag) => condition ? flag : 0;

    [DoesNotReturn]
    private static void ThrowNull(string name) => throw new ArgumentNullException(name);
}
