// Runs each public static method of each class named ...Tests, in a scope of its own unless it is
// marked [Unscoped]. An argument selects the tests whose names contain it or, after a "-", those whose names do not.
using System.Reflection;
using System.Runtime.Versioning;
using LibTensor;
using LibTensor.Tests;

if (args is [ExitTests.Child])
{
    return ExitTests.LeaveWorkRunning();
}

var tests = typeof(Expect).Assembly.GetTypes()
    .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .Select(method => (Name: $"{method.DeclaringType!.Name}.{method.Name}", Method: method))
    .Where(test => args.All(part => part.StartsWith('-') ? !test.Name.Contains(part[1..]) : test.Name.Contains(part)));

int passed = 0, failed = 0;
foreach (var (name, method) in tests)
{
    try
    {
        using Scope? scope = method.IsDefined(typeof(UnscopedAttribute)) ? null : Scope.Open();
        // Not Invoke, since Wine cannot recover from an exception that crosses the runtime's native code.
        if (method.ReturnType == typeof(Task))
        {
            // Waiting keeps every test on the main thread. On a pool thread, .NET 9 under Wine may not unload even an empty plugin.
            method.CreateDelegate<Func<Task>>()().GetAwaiter().GetResult();
        }
        else
        {
            method.CreateDelegate<Action>()();
        }
        passed++;
    }
    catch (Exception error)
    {
        Console.WriteLine($"FAILED {name}: {error}");
        failed++;
    }
}
string target = typeof(Tensor).Assembly.GetCustomAttribute<TargetFrameworkAttribute>()!.FrameworkName;
Console.WriteLine($"{target}: {passed} passed, {failed} failed");
return failed == 0 && passed > 0 ? 0 : 1;
