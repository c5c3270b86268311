namespace LibTensor.Interop;

/// <summary>The C struct counted_array of csharp.i.</summary>
internal readonly unsafe struct CountedArray(void* items, int count)
{
    public readonly void* Items = items;
    public readonly int Count = count;
}
