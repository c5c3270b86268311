package libtensor;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * An n-dimensional array in native memory. Its dtype, shape and strides never change, and any
 * thread may use it. A view shares its source's memory and keeps that memory alive.
 *
 * <p>A deserialised tensor is a row-major copy that belongs to no scope: close it, or leave it to
 * the collector.
 */
abstract class TensorBase extends Resource {
  final Facts facts;
  private final boolean ownsMemory;

  /** Only Spark reads this, by reflection. */
  private final transient Object weight;

  TensorBase(long address, Facts facts, Footprint footprint) {
    this(address, facts, footprint, false);
  }

  TensorBase(long address, Facts facts, Footprint footprint, boolean ownsMemory) {
    super(Handle.Kind.TENSOR, address, footprint);
    this.facts = facts;
    this.ownsMemory = ownsMemory;
    weight = SparkStore.weighing(facts.bytes());
  }

  /** Takes over a tensor that has memory of its own. */
  static Tensor adopt(long address) {
    return new Tensor(address, Facts.ofTensor(address), Footprint.NONE, true);
  }

  /** A new tensor that is closed again if it cannot be filled. */
  static Tensor filled(DType dtype, long[] shape, Consumer<Tensor> fill) {
    Tensor result = Tensor.empty(dtype, shape);
    try {
      fill.accept(result);
      return result;
    } catch (RuntimeException e) {
      result.close();
      throw e;
    }
  }

  /** Returns the type of the elements. */
  public DType dtype() {
    return facts.dtype();
  }

  /** Returns the number of axes. */
  public int rank() {
    return facts.rank();
  }

  /** Returns the length of each axis. */
  public long[] shape() {
    return facts.shape();
  }

  /** Returns the step along each axis, in elements. */
  public long[] strides() {
    return facts.strides();
  }

  /** Returns the number of elements. */
  public long size() {
    return facts.size();
  }

  /** Tells whether this can take a result: it is not read-only, and no two indices overlap. */
  public boolean isWritable() {
    return facts.get(Native.SHIM_IS_WRITABLE) != 0;
  }

  /** Tells whether the elements lie in row-major order without gaps. */
  public boolean isContiguous() {
    return facts.get(Native.SHIM_IS_CONTIGUOUS) != 0;
  }

  /** Tells whether this was made with new memory: it is not a view, a share or a wrapper. */
  public boolean ownsMemory() {
    return ownsMemory;
  }

  /** Returns another reference to this tensor, in the current scope, which is closed separately. */
  public Tensor share() {
    try (Handle x = use()) {
      Native.tsr_retain(x.address);
      return new Tensor(x.address, facts, x.footprint.share());
    }
  }

  /**
   * Returns one element, which rounds integers past 2<sup>53</sup>. There is an index for each
   * axis, and a negative one counts from the end.
   *
   * @throws TensorException.OutOfRange if it has an imaginary part
   */
  public double getDouble(long... index) {
    if (dtype().parts() == 1) {
      return Elements.getDouble(this, index);
    }
    Complex value = getComplex(index);
    if (value.imag() != 0) {
      throw new TensorException.OutOfRange(
          "the element has the imaginary part " + value.imag() + "; use getComplex, or real()");
    }
    return value.real();
  }

  /**
   * Like {@link #getDouble}, but exact; of uint64, it returns the bits.
   *
   * @throws TensorException.OutOfRange if it is not a whole number that a long holds
   */
  public long getLong(long... index) {
    if (!dtype().isInexact()) {
      return Elements.getLong(this, index);
    }
    double value = getDouble(index);
    if (value != Math.rint(value) || value < -0x1p63 || value >= 0x1p63) {
      throw new TensorException.OutOfRange(
          "the element " + value + " does not fit a long; use getDouble, or cast the tensor first");
    }
    return (long) value;
  }

  /** Like {@link #getDouble}, but tells whether the element is not zero. */
  public boolean getBoolean(long... index) {
    return Elements.get(this, index, DType.BOOL)[0] != 0;
  }

  /** Like {@link #getDouble}, with the imaginary part too. */
  public Complex getComplex(long... index) {
    long[] words = Elements.get(this, index, DType.COMPLEX128);
    return new Complex(Double.longBitsToDouble(words[0]), Double.longBitsToDouble(words[1]));
  }

  /**
   * Writes one element, as {@link Tensor#fill(Operand)} would. There is an index for each axis, and
   * a negative one counts from the end.
   */
  public void set(Scalar value, long... index) {
    Elements.set(this, index, value);
  }

  /** Like {@link #set}, with a real number. */
  public void setDouble(double value, long... index) {
    set(Scalar.of(value), index);
  }

  /** Like {@link #set}, with an integer. */
  public void setLong(long value, long... index) {
    set(Scalar.of(value), index);
  }

  /** Like {@link #set}, with a truth value. */
  public void setBoolean(boolean value, long... index) {
    set(Scalar.of(value), index);
  }

  /** Like {@link #set}, with a complex number. */
  public void setComplex(Complex value, long... index) {
    set(Scalar.of(value), index);
  }

  /** Returns the elements in row-major order, converted as {@link #toArray} describes. */
  public boolean[] toBooleanArray() {
    return (boolean[]) HostArrays.toArray(this, DType.BOOL);
  }

  /** Returns the elements in row-major order, converted as {@link #toArray} describes. */
  public byte[] toByteArray() {
    return (byte[]) HostArrays.toArray(this, DType.INT8);
  }

  /** Returns the elements in row-major order, converted as {@link #toArray} describes. */
  public short[] toShortArray() {
    return (short[]) HostArrays.toArray(this, DType.INT16);
  }

  /** Returns the elements in row-major order, converted as {@link #toArray} describes. */
  public int[] toIntArray() {
    return (int[]) HostArrays.toArray(this, DType.INT32);
  }

  /** Returns the elements in row-major order, converted as {@link #toArray} describes. */
  public long[] toLongArray() {
    return (long[]) HostArrays.toArray(this, DType.INT64);
  }

  /** Returns the elements in row-major order, converted as {@link #toArray} describes. */
  public float[] toFloatArray() {
    return (float[]) HostArrays.toArray(this, DType.FLOAT32);
  }

  /** Returns the elements in row-major order, converted as {@link #toArray} describes. */
  public double[] toDoubleArray() {
    return (double[]) HostArrays.toArray(this, DType.FLOAT64);
  }

  /**
   * Returns the elements in an array with a level for each axis, such as {@code float[][].class}.
   * The type that carries the {@link DType} receives them unchanged, and any wider type of the same
   * or a higher kind receives their values. A double receives any dtype, and rounds integers past
   * 2<sup>53</sup>. A complex element takes two places.
   */
  public <T> T toArray(Class<T> type) {
    return NestedArrays.toArray(this, type);
  }

  /** Returns the only element of a bool tensor. */
  public boolean toBoolean() {
    requireOneElement();
    return toBooleanArray()[0];
  }

  /** Returns the only element of an integer tensor, exactly; of uint64, its bits. */
  public long toLong() {
    requireOneElement();
    return toLongArray()[0];
  }

  /** Returns the only element of a tensor that is not complex. */
  public double toDouble() {
    requireOneElement();
    if (dtype().parts() != 1) {
      throw new TensorException.UnsupportedDType("a " + dtype() + " element needs toComplex");
    }
    return toDoubleArray()[0];
  }

  /** Returns the only element as a complex number. */
  public Complex toComplex() {
    requireOneElement();
    double[] parts = toDoubleArray();
    return new Complex(parts[0], parts.length > 1 ? parts[1] : 0);
  }

  /**
   * Fills {@code length} places of an array, from {@code offset} on, with the elements from
   * row-major position {@code first} on. The array's type must be the one that carries the {@link
   * DType}.
   */
  public void read(long first, Object array, int offset, int length) {
    HostArrays.read(this, first, array, offset, length);
  }

  /** Copies part of an array to this tensor, as the reverse of {@link #read}. */
  public void write(long first, Object array, int offset, int length) {
    HostArrays.write(this, first, array, offset, length);
  }

  /**
   * Returns a buffer onto a contiguous tensor's own memory, in native byte order, and read-only
   * unless the tensor is writable. The buffer stays valid after the tensor is closed: the memory is
   * held until the buffer and all its slices are garbage. {@link #withBytes} lets go of it sooner.
   */
  public ByteBuffer asByteBuffer() {
    try (Handle x = use()) {
      ByteBuffer buffer = bufferOnto(x, "asByteBuffer");
      if (x.footprint.isInArena) {
        Arenas.inherit(buffer, x.footprint.buffer());
      }
      x.retainFor(buffer);
      return withAccess(buffer);
    }
  }

  /**
   * Lends a buffer like {@link #asByteBuffer}'s to a function, for this thread alone, and returns
   * what that returns. Afterwards the buffer and all its slices throw {@link
   * IllegalStateException}, so closing the tensor frees its memory at once.
   */
  public <R, E extends Exception> R withBytes(BytesFunction<R, E> function) throws E {
    try (Handle x = use()) {
      if (!Arenas.canConfine()) {
        return function.apply(asByteBuffer());
      }
      ByteBuffer buffer = bufferOnto(x, "withBytes");
      Runnable end = Arenas.confine(buffer);
      try {
        return function.apply(withAccess(buffer));
      } finally {
        end.run();
      }
    }
  }

  /**
   * Reads one tensor that {@link #writeTo} wrote, and nothing after it. Memory is taken only as
   * elements arrive, whatever the header claims.
   *
   * @throws TensorException.BadFormat if the bytes are damaged or end early
   */
  public static Tensor readFrom(InputStream input) throws IOException {
    return StoredReader.readDense(input);
  }

  /** Writes this in the stored format, which every later version reads on any machine. */
  public void writeTo(OutputStream output) throws IOException {
    StoredWriter.write(this, output);
  }

  Object writeReplace() {
    return new SerialForm((Tensor) this);
  }

  /** Returns the elements as NumPy prints them. More than 1000 are summarised. */
  @Override
  public String toString() {
    return isClosed()
        ? "closed " + dtype() + " tensor of shape " + Arrays.toString(shape())
        : format(c -> HostArrays.CALLING_THREAD, 0);
  }

  /** Returns the elements as NumPy prints them, with the given options. */
  public String format(PrintOption... options) {
    return format(Call::context, PrintOption.flags(options));
  }

  private String format(ToLongFunction<Call> context, int flags) {
    long text = Call.run(c -> Native.tsr_to_string(context.applyAsLong(c), c.use(this), flags));
    try {
      return Native.tsr_string_text(text);
    } finally {
      Native.tsr_string_release(text);
    }
  }

  private ByteBuffer bufferOnto(Handle x, String method) {
    if (!isContiguous()) {
      throw new TensorException.InvalidArgument(
          method
              + ": strides "
              + Arrays.toString(strides())
              + " are not contiguous; copy the tensor first");
    }
    if (facts.bytes() > Integer.MAX_VALUE) {
      throw new TensorException.LimitExceeded(
          method + ": " + facts.bytes() + " bytes do not fit a buffer; slice the tensor first");
    }
    return size() == 0
        ? ByteBuffer.allocateDirect(0)
        : (ByteBuffer) Native.java_buffer_onto(x.address, (int) facts.bytes());
  }

  private ByteBuffer withAccess(ByteBuffer buffer) {
    return (isWritable() ? buffer : buffer.asReadOnlyBuffer()).order(ByteOrder.nativeOrder());
  }

  private void requireOneElement() {
    if (size() != 1) {
      throw new TensorException.ShapeMismatch(
          "a tensor of shape " + Arrays.toString(shape()) + " is not a single element");
    }
  }
}
