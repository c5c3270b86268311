namespace LibTensor;

/// <summary>An operation failed and changed no argument. The message shows the shapes or values involved.</summary>
/// <remarks>
/// A null argument throws <see cref="ArgumentNullException"/> instead, and a path or name with a zero character
/// or half a surrogate pair an <see cref="ArgumentException"/>.
/// </remarks>
public class TensorException(string message) : Exception(message);

/// <summary>An argument has a value that the operation cannot take.</summary>
public sealed class InvalidArgumentException(string message) : TensorException(message);

/// <summary>The shapes of the arguments do not fit together.</summary>
public sealed class ShapeMismatchException(string message) : TensorException(message);

/// <summary>The operation does not take this dtype.</summary>
public sealed class UnsupportedDTypeException(string message) : TensorException(message);

/// <summary>An index, an axis or a value lies outside its range.</summary>
public sealed class OutOfRangeException(string message) : TensorException(message);

/// <summary>Native memory ran out, or the context's memory limit was reached.</summary>
public sealed class TensorOutOfMemoryException(string message) : TensorException(message);

/// <summary>A matrix is singular to working precision, or a triangle has a zero pivot.</summary>
public sealed class SingularMatrixException(string message) : TensorException(message);

/// <summary>A matrix is not positive definite.</summary>
public sealed class NotPositiveDefiniteException(string message) : TensorException(message);

/// <summary>An iteration did not reach its answer.</summary>
public sealed class NotConvergedException(string message) : TensorException(message);

/// <summary>The tensor is read-only, or two of its indices share an address.</summary>
public sealed class NotWritableException(string message) : TensorException(message);

/// <summary>A file could not be read or written.</summary>
public sealed class TensorIOException(string message) : TensorException(message);

/// <summary>A file or a text is malformed.</summary>
public sealed class BadFormatException(string message) : TensorException(message);

/// <summary>The input passes a stated limit.</summary>
public sealed class LimitExceededException(string message) : TensorException(message);

/// <summary>The library met a fault of its own.</summary>
public sealed class InternalErrorException(string message) : TensorException(message);

/// <summary>The scope's token was canceled. A tensor or span that the operation was writing to holds unspecified values.</summary>
public sealed class TensorCanceledException(string message, CancellationToken token = default) : OperationCanceledException(message, token);
