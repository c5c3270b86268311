namespace LibTensor;

/// <summary>What fills a border. Each example puts two elements before 1 2 3.</summary>
public enum PadMode
{
    /// <summary>One value: 0 0 | 1 2 3.</summary>
    Constant = TSR_PAD_CONSTANT,

    /// <summary>The nearest element: 1 1 | 1 2 3.</summary>
    Edge = TSR_PAD_EDGE,

    /// <summary>A mirror image without the edge: 3 2 | 1 2 3.</summary>
    Reflect = TSR_PAD_REFLECT,

    /// <summary>A mirror image with the edge: 2 1 | 1 2 3.</summary>
    Symmetric = TSR_PAD_SYMMETRIC,

    /// <summary>The other end: 2 3 | 1 2 3.</summary>
    Wrap = TSR_PAD_WRAP,
}
