package libtensor;

/** The type of a tensor's elements. Each travels to and from Java in one type of array. */
public enum DType {
  /** Truth values, in a {@code boolean[]}. */
  BOOL(Native.TSR_BOOL, boolean.class),
  /** Signed 8-bit integers, in a {@code byte[]}. */
  INT8(Native.TSR_INT8, byte.class),
  /** Signed 16-bit integers, in a {@code short[]}. */
  INT16(Native.TSR_INT16, short.class),
  /** Signed 32-bit integers, in an {@code int[]}. */
  INT32(Native.TSR_INT32, int.class),
  /** Signed 64-bit integers, in a {@code long[]}. */
  INT64(Native.TSR_INT64, long.class),
  /** Unsigned 8-bit integers, as their bits in a {@code byte[]}. */
  UINT8(Native.TSR_UINT8, byte.class),
  /** Unsigned 16-bit integers, as their bits in a {@code short[]}. */
  UINT16(Native.TSR_UINT16, short.class),
  /** Unsigned 32-bit integers, as their bits in an {@code int[]}. */
  UINT32(Native.TSR_UINT32, int.class),
  /** Unsigned 64-bit integers, as their bits in a {@code long[]}. */
  UINT64(Native.TSR_UINT64, long.class),
  /** Half-precision numbers, as their bits in a {@code short[]}. */
  FLOAT16(Native.TSR_FLOAT16, short.class),
  /** The upper halves of float32 numbers, as their bits in a {@code short[]}. */
  BFLOAT16(Native.TSR_BFLOAT16, short.class),
  /** Single-precision numbers, in a {@code float[]}. */
  FLOAT32(Native.TSR_FLOAT32, float.class),
  /** Double-precision numbers, in a {@code double[]}. */
  FLOAT64(Native.TSR_FLOAT64, double.class),
  /** Complex numbers, as real and imaginary parts in turn in a {@code float[]}. */
  COMPLEX64(Native.TSR_COMPLEX64, float.class),
  /** Complex numbers, as real and imaginary parts in turn in a {@code double[]}. */
  COMPLEX128(Native.TSR_COMPLEX128, double.class);

  /** The constants stand in the order of their codes, which start at 1. */
  private static final DType[] BY_CODE = values();

  final int code;
  final Class<?> carrier;

  /** The carrier's descriptor in the JVM. */
  final char carrierLetter;

  private final int byteSize;

  DType(int code, Class<?> carrier) {
    this.code = code;
    this.carrier = carrier;
    carrierLetter = carrier.descriptorString().charAt(0);
    byteSize = (int) Native.tsr_dtype_size(code);
  }

  static DType withCode(int code) {
    return BY_CODE[code - 1];
  }

  /** Returns the dtype in which tensors of these two combine, as in NumPy 2. */
  public static DType promoteTypes(DType a, DType b) {
    return withCode(Native.tsr_promote_types(a.code, b.code));
  }

  /** Returns the bytes in one element. */
  public int byteSize() {
    return byteSize;
  }

  /** The array values in one element. */
  int parts() {
    return this == COMPLEX64 || this == COMPLEX128 ? 2 : 1;
  }

  /** Tells whether this is a floating-point type, real or complex. */
  boolean isInexact() {
    return code >= Native.TSR_FLOAT16;
  }

  int partSize() {
    return byteSize / parts();
  }

  /** Returns NumPy's name, such as "float32". */
  @Override
  public String toString() {
    return Native.tsr_dtype_name(code);
  }
}
