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

    /// <summary>a / b, rounded down.</summary>
    FloorDivide = TSR_FLOOR_DIVIDE,

    /// <summary>What is left by floor division. As in NumPy, and unlike C#'s % of numbers, it has the sign of b.</summary>
    Remainder = TSR_REMAINDER,

    /// <summary>a to the power of b.</summary>
    Pow = TSR_POW,

    /// <summary>The larger of a and b, or NaN if either is.</summary>
    Maximum = TSR_MAXIMUM,

    /// <summary>The smaller of a and b, or NaN if either is.</summary>
    Minimum = TSR_MINIMUM,

    /// <summary>The angle of the point whose y is a and whose x is b, in radians.</summary>
    Atan2 = TSR_ATAN2,

    /// <summary>sqrt(a * a + b * b), without needless overflow.</summary>
    Hypot = TSR_HYPOT,

    /// <summary>log(exp(a) + exp(b)), without needless overflow.</summary>
    LogAddExp = TSR_LOGADDEXP,

    /// <summary>The magnitude of a with the sign of b.</summary>
    CopySign = TSR_COPYSIGN,

    /// <summary>The neighbour of a in the direction of b.</summary>
    NextAfter = TSR_NEXTAFTER,

    /// <summary>Whether a equals b, element by element.</summary>
    Equal = TSR_EQUAL,

    /// <summary>Whether a differs from b, element by element.</summary>
    NotEqual = TSR_NOT_EQUAL,

    /// <summary>Whether a is less than b.</summary>
    Less = TSR_LESS,

    /// <summary>Whether a is at most b.</summary>
    LessEqual = TSR_LESS_EQUAL,

    /// <summary>Whether a is greater than b.</summary>
    Greater = TSR_GREATER,

    /// <summary>Whether a is at least b.</summary>
    GreaterEqual = TSR_GREATER_EQUAL,

    /// <summary>Whether both a and b are non-zero.</summary>
    LogicalAnd = TSR_LOGICAL_AND,

    /// <summary>Whether a or b is non-zero.</summary>
    LogicalOr = TSR_LOGICAL_OR,

    /// <summary>Whether exactly one of a and b is non-zero.</summary>
    LogicalXor = TSR_LOGICAL_XOR,

    /// <summary>The bits that are set in both a and b.</summary>
    BitwiseAnd = TSR_BITWISE_AND,

    /// <summary>The bits that are set in a or b.</summary>
    BitwiseOr = TSR_BITWISE_OR,

    /// <summary>The bits that are set in exactly one of a and b.</summary>
    BitwiseXor = TSR_BITWISE_XOR,

    /// <summary>a shifted left by b bits. A count outside the dtype's width shifts every bit out.</summary>
    BitwiseLeftShift = TSR_BITWISE_LEFT_SHIFT,

    /// <summary>a shifted right by b bits, keeping its sign. A count outside the dtype's width shifts every bit out.</summary>
    BitwiseRightShift = TSR_BITWISE_RIGHT_SHIFT,
}
