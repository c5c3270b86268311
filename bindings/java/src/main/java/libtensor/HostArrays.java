package libtensor;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;

/** Copies between tensors and flat primitive arrays. */
final class HostArrays {
  /** A pinned array holds up the collector, so no call pins one for longer than this takes. */
  static final int CHUNK_BYTES = 64 << 10;

  /** The JVM may copy a value at a time, so past this many the library is faster. */
  private static final int SHORT_RUN = 128;

  /** The longest array that JVMs reliably allow. */
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  /**
   * Copies use the default context. It never waits for workers while an array is pinned, and works
   * even when the current one is cancelled, closed or full.
   */
  static final long CALLING_THREAD = 0;

  private HostArrays() {}

  /** Copies row-major values to a new bool tensor, which is a vector if no shape is given. */
  public static Tensor of(boolean[] values, long... shape) {
    return of(DType.BOOL, values, shape);
  }

  /** Copies row-major values to a new int8 tensor, which is a vector if no shape is given. */
  public static Tensor of(byte[] values, long... shape) {
    return of(DType.INT8, values, shape);
  }

  /** Copies row-major values to a new int16 tensor, which is a vector if no shape is given. */
  public static Tensor of(short[] values, long... shape) {
    return of(DType.INT16, values, shape);
  }

  /** Copies row-major values to a new int32 tensor, which is a vector if no shape is given. */
  public static Tensor of(int[] values, long... shape) {
    return of(DType.INT32, values, shape);
  }

  /** Copies row-major values to a new int64 tensor, which is a vector if no shape is given. */
  public static Tensor of(long[] values, long... shape) {
    return of(DType.INT64, values, shape);
  }

  /** Copies row-major values to a new float32 tensor, which is a vector if no shape is given. */
  public static Tensor of(float[] values, long... shape) {
    return of(DType.FLOAT32, values, shape);
  }

  /** Copies row-major values to a new float64 tensor, which is a vector if no shape is given. */
  public static Tensor of(double[] values, long... shape) {
    return of(DType.FLOAT64, values, shape);
  }

  /**
   * Copies row-major values, in the type of array that carries the {@link DType}, to a new tensor,
   * which is a vector if no shape is given.
   */
  public static Tensor of(DType dtype, Object array, long... shape) {
    int length = lengthOf(array, dtype);
    long bytes = (long) length * dtype.partSize();
    long[] lengths = shape.length > 0 ? shape : new long[] {length / dtype.parts()};
    // The library refuses a shape of the wrong size before it copies anything.
    if (bytes <= CHUNK_BYTES || !hasBytes(dtype, lengths, bytes)) {
      return Call.tensor(
          c -> Native.tsr_from_buffer(c.context(), dtype.code, lengths, array, 0, bytes));
    }
    return Tensor.filled(dtype, lengths, result -> write(result, 0, array, 0, length));
  }

  private static boolean hasBytes(DType dtype, long[] shape, long bytes) {
    return Arrays.stream(shape).asDoubleStream().reduce(dtype.byteSize(), (a, b) -> a * b) == bytes;
  }

  /** All elements in an array of the type that carries `wanted`. */
  static Object toArray(TensorBase x, DType wanted) {
    if (x.dtype().carrier != wanted.carrier) {
      arrayLength(x.size());
      try (Tensor widened = widen(x, wanted)) {
        return toArray(widened, wanted);
      }
    }
    int length = arrayLength(x.facts.bytes() / x.dtype().partSize());
    Object array = Array.newInstance(wanted.carrier, length);
    long bytes = x.facts.bytes();
    if (bytes <= CHUNK_BYTES && wanted != DType.BOOL && !isShortRun(x, length)) {
      Call.run(c -> Native.tsr_to_buffer(CALLING_THREAD, c.use(x), array, 0, bytes));
    } else {
      read(x, 0, array, 0, length);
    }
    return array;
  }

  /** A copy in a dtype whose Java type can hold the values. */
  static Tensor widen(TensorBase x, DType wanted) {
    DType dtype = x.dtype();
    boolean fits =
        switch (wanted) {
          case FLOAT64 -> true;
          case FLOAT32 -> dtype.byteSize() < wanted.byteSize();
          case BOOL -> false;
          default ->
              dtype == DType.BOOL || !dtype.isInexact() && dtype.byteSize() < wanted.byteSize();
        };
    if (!fits) {
      throw new TensorException.UnsupportedDType(
          dtype + " elements do not fit Java's " + wanted.carrier + "; cast the tensor first");
    }
    DType target = dtype.parts() == 2 ? DType.COMPLEX128 : wanted;
    return Call.tensor(c -> Native.tsr_cast(CALLING_THREAD, c.use(x), target.code));
  }

  static int arrayLength(long length) {
    if (length > LONGEST_ARRAY) {
      throw new TensorException.LimitExceeded(
          length + " values do not fit a Java array; use read to take them in parts");
    }
    return (int) length;
  }

  static void read(TensorBase x, long first, Object array, int offset, int length) {
    requireRange(x, first, array, offset, length);
    try (Handle source = x.use()) {
      if (array instanceof boolean[] truths) {
        readTruths(source, first, truths, offset, length);
      } else if (isShortRun(x, length)) {
        copyRun(x, first, array, offset, length, true);
      } else {
        inChunks(
            x.dtype(),
            first,
            offset,
            length,
            (at, start, bytes) ->
                Native.tsr_read_elements(CALLING_THREAD, source.address, at, array, start, bytes));
      }
    }
  }

  /** Any byte but 0 is true in a tensor, while a Java boolean must be 0 or 1. */
  private static void readTruths(
      Handle source, long first, boolean[] truths, int offset, int length) {
    byte[] chunk = new byte[Math.min(length, CHUNK_BYTES)];
    inChunks(
        DType.BOOL,
        first,
        offset,
        length,
        (at, start, bytes) -> {
          long error =
              Native.tsr_read_elements(CALLING_THREAD, source.address, at, chunk, 0, bytes);
          for (int i = 0; i < bytes; i++) {
            truths[(int) start + i] = chunk[i] != 0;
          }
          return error;
        });
  }

  static void write(TensorBase result, long first, Object array, int offset, int length) {
    requireRange(result, first, array, offset, length);
    try (Handle target = result.use()) {
      if (result.isWritable() && isShortRun(result, length)) {
        copyRun(result, first, array, offset, length, false);
        return;
      }
      inChunks(
          result.dtype(),
          first,
          offset,
          length,
          (at, start, bytes) ->
              Native.tsr_write_elements(CALLING_THREAD, array, start, bytes, at, target.address));
    }
  }

  /** The JVM itself can copy such values, which spares pinning the array. */
  private static boolean isShortRun(TensorBase x, int length) {
    return x.isContiguous() && x.dtype() != DType.BOOL && length <= SHORT_RUN;
  }

  /** The tensor must be in use, and the range checked. */
  private static void copyRun(
      TensorBase x, long first, Object array, int offset, int length, boolean toArray) {
    long address = x.facts.get(Native.SHIM_DATA) + first * x.dtype().byteSize();
    Native.java_copy(x.dtype().carrierLetter, array, offset, length, address, toArray ? 1 : 0);
  }

  private interface ChunkCopy {
    long run(long firstElement, long byteOffset, long bytes);
  }

  private static void inChunks(DType dtype, long first, int offset, int length, ChunkCopy copy) {
    long start = (long) offset * dtype.partSize();
    long bytes = (long) length * dtype.partSize();
    for (long done = 0; done < bytes; done += CHUNK_BYTES) {
      Call.check(
          copy.run(
              first + done / dtype.byteSize(), start + done, Math.min(CHUNK_BYTES, bytes - done)));
    }
  }

  /** Checks the whole range at once, so that a copy never fails after its first chunk. */
  private static void requireRange(TensorBase x, long first, Object array, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, lengthOf(array, x.dtype()));
    if (length % x.dtype().parts() != 0) {
      throw new TensorException.InvalidArgument(
          length + " values are not a whole number of " + x.dtype() + " elements");
    }
    long count = length / x.dtype().parts();
    if (first < 0 || first > x.size() - count) {
      throw new TensorException.OutOfRange(
          count + " elements from position " + first + " do not lie in a tensor of " + x.size());
    }
  }

  private static int lengthOf(Object array, DType dtype) {
    if (array.getClass().getComponentType() != dtype.carrier) {
      throw new TensorException.UnsupportedDType(
          dtype
              + " elements travel in a "
              + dtype.carrier
              + "[], not a "
              + array.getClass().getSimpleName());
    }
    return Array.getLength(array);
  }
}
