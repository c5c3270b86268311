package libtensor;

/** A refused operation, which has changed no data. There is a subclass for each kind of failure. */
public abstract class TensorException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private TensorException(String message) {
    super(message);
  }

  /** Releases a native error and returns its exception. */
  static TensorException take(long error) {
    try {
      return of(Native.tsr_error_status(error), Native.tsr_error_message(error));
    } finally {
      Native.tsr_error_release(error);
    }
  }

  static TensorException of(int status, String message) {
    return switch (status) {
      case Native.TSR_INVALID_ARGUMENT -> new InvalidArgument(message);
      case Native.TSR_SHAPE_MISMATCH -> new ShapeMismatch(message);
      case Native.TSR_UNSUPPORTED_DTYPE -> new UnsupportedDType(message);
      case Native.TSR_OUT_OF_RANGE -> new OutOfRange(message);
      case Native.TSR_OUT_OF_MEMORY -> new OutOfMemory(message);
      case Native.TSR_SINGULAR -> new Singular(message);
      case Native.TSR_NOT_POSITIVE_DEFINITE -> new NotPositiveDefinite(message);
      case Native.TSR_NOT_CONVERGED -> new NotConverged(message);
      case Native.TSR_NOT_WRITABLE -> new NotWritable(message);
      case Native.TSR_IO_FAILED -> new IoFailed(message);
      case Native.TSR_BAD_FORMAT -> new BadFormat(message);
      case Native.TSR_LIMIT_EXCEEDED -> new LimitExceeded(message);
      case Native.TSR_CANCELLED -> new Cancelled(message);
      default -> new Internal(message);
    };
  }

  /** An argument makes no sense. */
  public static final class InvalidArgument extends TensorException {
    private static final long serialVersionUID = 1;

    InvalidArgument(String message) {
      super(message);
    }
  }

  /** Shapes do not fit together. */
  public static final class ShapeMismatch extends TensorException {
    private static final long serialVersionUID = 1;

    ShapeMismatch(String message) {
      super(message);
    }
  }

  /** The operation does not take this dtype. */
  public static final class UnsupportedDType extends TensorException {
    private static final long serialVersionUID = 1;

    UnsupportedDType(String message) {
      super(message);
    }
  }

  /** An index, axis or value lies outside its range. */
  public static final class OutOfRange extends TensorException {
    private static final long serialVersionUID = 1;

    OutOfRange(String message) {
      super(message);
    }
  }

  /** Native memory, or the context's share of it, ran out. */
  public static final class OutOfMemory extends TensorException {
    private static final long serialVersionUID = 1;

    OutOfMemory(String message) {
      super(message);
    }
  }

  /** A matrix is singular to working precision. */
  public static final class Singular extends TensorException {
    private static final long serialVersionUID = 1;

    Singular(String message) {
      super(message);
    }
  }

  /** A matrix is not positive definite. */
  public static final class NotPositiveDefinite extends TensorException {
    private static final long serialVersionUID = 1;

    NotPositiveDefinite(String message) {
      super(message);
    }
  }

  /** The result is read-only, or its elements overlap. */
  public static final class NotWritable extends TensorException {
    private static final long serialVersionUID = 1;

    NotWritable(String message) {
      super(message);
    }
  }

  /** A file could not be read or written. */
  public static final class IoFailed extends TensorException {
    private static final long serialVersionUID = 1;

    IoFailed(String message) {
      super(message);
    }
  }

  /** A file's content, or a program's text, is not what it should be. */
  public static final class BadFormat extends TensorException {
    private static final long serialVersionUID = 1;

    BadFormat(String message) {
      super(message);
    }
  }

  /** The input is past a stated limit. */
  public static final class LimitExceeded extends TensorException {
    private static final long serialVersionUID = 1;

    LimitExceeded(String message) {
      super(message);
    }
  }

  /** An iteration did not reach its answer. */
  public static final class NotConverged extends TensorException {
    private static final long serialVersionUID = 1;

    NotConverged(String message) {
      super(message);
    }
  }

  /** The operation was stopped before it finished. */
  public static final class Cancelled extends TensorException {
    private static final long serialVersionUID = 1;

    Cancelled(String message) {
      super(message);
    }
  }

  /** The library has a bug. */
  public static final class Internal extends TensorException {
    private static final long serialVersionUID = 1;

    Internal(String message) {
      super(message);
    }
  }
}
