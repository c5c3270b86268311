package libtensor;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * An n-dimensional array in native memory. Its dtype, shape and strides never change, and any
 * thread may use it. A view shares its source's memory and keeps that memory alive.
 */
public final class Tensor extends TensorReductions implements Operand {
  Tensor(long address, Facts facts, Footprint footprint) {
    super(address, facts, footprint);
  }

  /** Takes over a tensor that has memory of its own. */
  static Tensor adopt(long address) {
    Facts facts = Facts.ofTensor(address);
    return new Tensor(address, facts, Footprint.of(facts.bytes()));
  }

  /** A new tensor that is closed again if it cannot be filled. */
  static Tensor filled(DType dtype, long[] shape, Consumer<Tensor> fill) {
    Tensor result = empty(dtype, shape);
    try {
      fill.accept(result);
      return result;
    } catch (RuntimeException e) {
      result.close();
      throw e;
    }
  }

  /** Returns a tensor whose elements are not initialised. */
  public static Tensor empty(DType dtype, long... shape) {
    return Call.tensor(c -> Native.tsr_empty(c.context(), dtype.code, shape));
  }

  /** Returns a tensor of zeros. */
  public static Tensor zeros(DType dtype, long... shape) {
    return Call.tensor(c -> Native.tsr_zeros(c.context(), dtype.code, shape));
  }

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
    return HostArrays.toTensor(dtype, array, shape);
  }

  /**
   * Copies nested primitive arrays, such as a {@code float[][]}. Ragged or null rows are refused.
   */
  public static Tensor of(Object[] rows) {
    return NestedArrays.toTensor(rows);
  }

  /**
   * Shares a direct buffer's memory, from its position to its limit, as row-major elements; with no
   * shape, as a vector of all that fit. The buffer must be in native byte order and aligned for the
   * dtype, and a read-only one gives a read-only tensor. It is kept from the collector until the
   * last view is closed.
   */
  public static Tensor wrap(ByteBuffer buffer, DType dtype, long... shape) {
    long[] lengths = orVector(shape, buffer.remaining() / dtype.byteSize());
    return Loans.lend(buffer, buffer.order(), 1, dtype, lengths, null, 0);
  }

  /**
   * Shares a direct buffer's memory with any strides, which count elements and may be 0 or
   * negative. The first element lies {@code byteOffset} past the buffer's position, and all must
   * lie between its position and its limit.
   */
  public static Tensor wrap(
      ByteBuffer buffer, DType dtype, long[] shape, long[] strides, long byteOffset) {
    return Loans.lend(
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
    return Loans.lend(
        buffer, order, dtype.byteSize(), dtype, orVector(shape, buffer.remaining()), null, 0);
  }

  private static long[] orVector(long[] shape, long length) {
    return shape.length > 0 ? shape : new long[] {length};
  }
}
