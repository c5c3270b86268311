namespace LibTensor;

/// <summary>An elementwise operation on two operands, a and b.</summary>
public enum BinaryOp
{
    /// <summary>a + b.</summary>
    Add = TSR_ADD,

    /// <summary>a - b.</summary>
    Subtract = TSR_SUBTRACT,

    /// <summary>a * b.</summary>
    Multiply = TSR_MULTIPLY,

    /// <summary>a / b, which is never an integer division.</summary>
    Divide = TSR_DIVIDE,

    /// <summary>The larger of a and b, or NaN if either is.</summary>
    Maximum = TSR_MAXIMUM,

    /// <summary>The smaller of a and b, or NaN if either is.</summary>
    Minimum = TSR_MINIMUM,
}
