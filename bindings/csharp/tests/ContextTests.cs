using System.Runtime.InteropServices;

namespace LibTensor.Tests;

internal static class ContextTests
{
    public static void InnerScopesInheritTheContext()
    {
        var context = new Context(new ContextOptions { Threads = 3, CacheMebibytes = ContextOptions.NoCache });
        using (Scope.Open(context))
        using (Scope.Open())
        {
            Equal(3, Context.Current.Threads);
            using (Scope.Open(Context.Default))
            {
                Equal(1, Context.Current.Threads);
            }
        }
        Equal(Context.Default, Context.Current);
        True(!context.IsDisposed);
    }

    public static void AContextPicksTheBackend()
    {
        Tensor x = Tensor.Zeros(DType.Float32, [1000]);
        foreach (Backend backend in new[] { Backend.BuiltIn, Backend.OneDnn })
        {
            using var scope = Scope.Open(new Context(new ContextOptions { Backend = backend }));
            // The oneDNN module is built for Linux on x86-64 alone.
            Backend used = OperatingSystem.IsLinux() && RuntimeInformation.ProcessArchitecture == Architecture.X64 ? backend : Backend.BuiltIn;
            Equal(used, Tensor.BackendFor(BinaryOp.Add, x, x));
            Equal(used, Tensor.BackendFor(BinaryOp.Add, x, x, into: x.Copy()));
        }
    }

    public static void TheMemoryLimitHoldsUntilMemoryIsFreed()
    {
        using var scope = Scope.Open(new Context(new ContextOptions { MemoryLimit = 3 << 20 }));
        Throws<UnsupportedDTypeException>(() => new Rng(1).Normal(DType.UInt8, [2 << 20]));
        Tensor first = Tensor.Zeros(DType.UInt8, [2 << 20]);
        Throws<TensorOutOfMemoryException>(() => first.Copy());
        first.Dispose();
        scope.Context.Trim();
        Equal(2 << 20, Tensor.Zeros(DType.UInt8, [2 << 20]).Size);
    }

    public static void TensorsOutliveADisposedContext()
    {
        var context = new Context(new ContextOptions { Threads = ContextOptions.AllCores });
        Tensor x;
        using (var scope = Scope.Open(context))
        {
            x = scope.Keep(Counting(3));
            context.Dispose();
            Throws<ObjectDisposedException>(() => x.Sum());
        }
        Holds(x, [0, 1, 2]);
    }

    public static void TheDefaultContextCannotBeDisposed()
    {
        Context.Default.Dispose();
        Context.Default.Trim();
        True(!Context.Default.IsDisposed);
    }

    public static void ARefusedContextIsHarmlessToCollect()
    {
        Throws<InvalidArgumentException>(() => _ = new Context(new ContextOptions { Threads = -5 }));
        CollectAndCompact();
    }
}
