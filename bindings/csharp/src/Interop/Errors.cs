using System.Runtime.CompilerServices;

namespace LibTensor.Interop;

internal static class Errors
{
    /// <summary>Passes on a call's new handle, or throws the error that its lowest bit marks.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Check(long returned) => (returned & 1) == 0 ? returned : throw Take(returned - 1);

    private static Exception Take(long error)
    {
        int status = tsr_error_status(error);
        string message = tsr_error_message(error);
        tsr_error_release(error);
        return status switch
        {
            TSR_INVALID_ARGUMENT => new InvalidArgumentException(message),
            TSR_SHAPE_MISMATCH => new ShapeMismatchException(message),
            TSR_UNSUPPORTED_DTYPE => new UnsupportedDTypeException(message),
            TSR_OUT_OF_RANGE => new OutOfRangeException(message),
            TSR_OUT_OF_MEMORY => new TensorOutOfMemoryException(message),
            TSR_SINGULAR => new SingularMatrixException(message),
            TSR_NOT_POSITIVE_DEFINITE => new NotPositiveDefiniteException(message),
            TSR_NOT_CONVERGED => new NotConvergedException(message),
            TSR_NOT_WRITABLE => new NotWritableException(message),
            TSR_IO_FAILED => new TensorIOException(message),
            TSR_BAD_FORMAT => new BadFormatException(message),
            TSR_LIMIT_EXCEEDED => new LimitExceededException(message),
            TSR_INTERNAL => new InternalErrorException(message),
            TSR_CANCELLED => new TensorCanceledException(message, Scope.Current?.Watch?.Token ?? default),
            _ => new TensorException(message),
        };
    }
}
