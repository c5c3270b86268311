package libtensor;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps each lent buffer from the collector until the library has dropped its last view of it. */
final class Loans {
  private static final Map<Long, Buffer> LENT = new ConcurrentHashMap<>();
  private static final AtomicLong LAST_NUMBER = new AtomicLong();

  private Loans() {}

  /**
   * Shares a direct buffer's memory, from its position to its limit, as row-major elements; with no
   * shape, as a vector of all that fit. The buffer must be in native byte order and aligned for the
   * dtype, and a read-only one gives a read-only tensor. It is kept from the collector until the
   * last view is closed. If it comes from an {@code Arena}, the tensor and its views throw {@link
   * IllegalStateException} wherever the buffer would: once the arena is closed, and on any thread
   * but a confined arena's own.
   */
  public static Tensor wrap(ByteBuffer buffer, DType dtype, long... shape) {
    long[] lengths = orVector(shape, buffer.remaining() / dtype.byteSize());
    return lend(buffer, buffer.order(), 1, dtype, lengths, null, 0);
  }

  /**
   * Shares a direct buffer's memory with any strides, which count elements and may be 0 or
   * negative. The first element lies {@code byteOffset} past the buffer's position, and all must
   * lie between its position and its limit.
   */
  public static Tensor wrap(
      ByteBuffer buffer, DType dtype, long[] shape, long[] strides, long byteOffset) {
    return lend(
        buffer,
        buffer.order(),
        1,
        dtype,
        shape,
        Objects.requireNonNull(strides, "strides"),
        byteOffset);
  }

  /** Shares a direct buffer as int16, like {@link #wrap(ByteBuffer, DType, long...)}. */
  public static Tensor wrap(ShortBuffer buffer, long... shape) {
    return wrapTyped(buffer, buffer.order(), DType.INT16, shape);
  }

  /** Shares a direct buffer as int32, like {@link #wrap(ByteBuffer, DType, long...)}. */
  public static Tensor wrap(IntBuffer buffer, long... shape) {
    return wrapTyped(buffer, buffer.order(), DType.INT32, shape);
  }

  /** Shares a direct buffer as int64, like {@link #wrap(ByteBuffer, DType, long...)}. */
  public static Tensor wrap(LongBuffer buffer, long... shape) {
    return wrapTyped(buffer, buffer.order(), DType.INT64, shape);
  }

  /** Shares a direct buffer as float32, like {@link #wrap(ByteBuffer, DType, long...)}. */
  public static Tensor wrap(FloatBuffer buffer, long... shape) {
    return wrapTyped(buffer, buffer.order(), DType.FLOAT32, shape);
  }

  /** Shares a direct buffer as float64, like {@link #wrap(ByteBuffer, DType, long...)}. */
  public static Tensor wrap(DoubleBuffer buffer, long... shape) {
    return wrapTyped(buffer, buffer.order(), DType.FLOAT64, shape);
  }

  private static Tensor wrapTyped(Buffer buffer, ByteOrder order, DType dtype, long[] shape) {
    return lend(
        buffer, order, dtype.byteSize(), dtype, orVector(shape, buffer.remaining()), null, 0);
  }

  private static long[] orVector(long[] shape, long length) {
    return shape.length > 0 ? shape : new long[] {length};
  }

  /** Lends the elements between a buffer's position and its limit. Null strides mean row-major. */
  private static Tensor lend(
      Buffer buffer,
      ByteOrder order,
      int width,
      DType dtype,
      long[] shape,
      long[] strides,
      long byteOffset) {
    requireShareable(buffer, order, dtype);
    if (strides != null && strides.length != shape.length) {
      throw new TensorException.ShapeMismatch(
          "wrap: shape "
              + Arrays.toString(shape)
              + " and strides "
              + Arrays.toString(strides)
              + " differ in length");
    }
    Buffer window = buffer.slice();
    long bytes = (long) window.capacity() * width;
    int flags = window.isReadOnly() ? Native.TSR_WRAP_READ_ONLY : 0;
    long number = LAST_NUMBER.incrementAndGet();
    long address;
    LENT.put(number, window);
    try {
      address =
          Call.run(
              c ->
                  Native.shim_lend(
                      c.context(),
                      dtype.code,
                      shape,
                      strides,
                      window,
                      bytes,
                      byteOffset,
                      flags,
                      number));
    } catch (RuntimeException e) {
      LENT.remove(number);
      throw e;
    }
    Facts facts = Facts.ofTensor(address);
    return new Tensor(address, facts, Footprint.ofHostMemory(facts, bytes, window));
  }

  private static void requireShareable(Buffer buffer, ByteOrder order, DType dtype) {
    if (!buffer.isDirect()) {
      throw new TensorException.InvalidArgument(
          "wrap: only a direct buffer can be shared; copy an array with Tensor.of");
    }
    if (dtype.byteSize() > 1 && order != ByteOrder.nativeOrder()) {
      throw new TensorException.InvalidArgument(
          "wrap: the buffer is " + order + ", but " + dtype + " needs ByteOrder.nativeOrder()");
    }
    if (Arenas.mayOwn(buffer)) {
      Buffer whole = buffer.duplicate().clear();
      Arenas.acquire(whole);
      Arenas.release(whole);
    }
  }

  /** Lets go of the buffers that the library has given back. */
  static void reclaim() {
    if (LENT.isEmpty()) {
      return;
    }
    synchronized (LENT) {
      for (long number; (number = Native.shim_take_returned_loan()) != 0; ) {
        LENT.remove(number);
      }
    }
  }
}
