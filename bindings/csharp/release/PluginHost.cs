// Runs each program that its arguments name as a plugin, in a load context of its own. It has no LibTensor itself.
using System.Reflection;
using System.Runtime.Loader;

return args.Sum(path => (int)new PluginContext(path).LoadFromAssemblyPath(Path.GetFullPath(path)).EntryPoint!.Invoke(null, [Array.Empty<string>()])!);

internal sealed class PluginContext(string plugin) : AssemblyLoadContext(isCollectible: true)
{
    private readonly AssemblyDependencyResolver resolver = new(Path.GetFullPath(plugin));

    protected override Assembly? Load(AssemblyName assemblyName) =>
        resolver.ResolveAssemblyToPath(assemblyName) is string path ? LoadFromAssemblyPath(path) : null;

    protected override IntPtr LoadUnmanagedDll(string unmanagedDllName) =>
        resolver.ResolveUnmanagedDllToPath(unmanagedDllName) is string path ? LoadUnmanagedDllFromPath(path) : 0;
}
