using System.Buffers;

namespace LibTensor.Interop;

/// <summary>An <see cref="OperandUse"/> for each of a list. Its arrays are pooled, so that a warm call allocates nothing.</summary>
internal readonly ref struct OperandListUse
{
    private readonly OperandUse[] uses;
    private readonly int count;

    public OperandListUse(ReadOnlySpan<Operand> operands)
    {
        uses = ArrayPool<OperandUse>.Shared.Rent(operands.Length);
        Handles = ArrayPool<long>.Shared.Rent(operands.Length);
        try
        {
            for (; count < operands.Length; count++)
            {
                uses[count] = OperandUse.Of(operands[count], nameof(operands));
                Handles[count] = uses[count].Handle;
            }
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    /// <summary>The handles, in order. The array may be longer than the list.</summary>
    public long[] Handles { get; }

    public void Dispose()
    {
        for (int i = 0; i < count; i++)
        {
            uses[i].Dispose();
        }
        ArrayPool<OperandUse>.Shared.Return(uses, clearArray: true);
        ArrayPool<long>.Shared.Return(Handles);
    }
}
