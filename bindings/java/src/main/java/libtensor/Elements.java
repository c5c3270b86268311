package libtensor;

import java.util.Objects;

/**
 * Reads and writes single elements. Each array that crosses costs more than the crossing itself, so
 * the usual dtypes go by address. The library casts the others, and says what is wrong with an
 * index.
 */
@SuppressWarnings("try") // A handle is held only to keep the memory.
final class Elements {
  private Elements() {}

  static double getDouble(TensorBase x, long[] index) {
    long address = locate(x, index);
    if (address != 0 && x.dtype() == DType.FLOAT32) {
      return Float.intBitsToFloat((int) load(x, address));
    }
    boolean isDirect = address != 0 && x.dtype() == DType.FLOAT64;
    return Double.longBitsToDouble(isDirect ? load(x, address) : get(x, index, DType.FLOAT64)[0]);
  }

  static long getLong(TensorBase x, long[] index) {
    long address = locate(x, index);
    boolean isDirect = address != 0 && (x.dtype() == DType.INT64 || x.dtype() == DType.INT32);
    return isDirect ? load(x, address) : get(x, index, DType.INT64)[0];
  }

  /** The bytes of an element that is cast to a dtype, in two words. */
  static long[] get(TensorBase x, long[] index, DType dtype) {
    long[] words = new long[2];
    try (Handle source = x.use()) {
      Call.check(Native.shim_get_element(source.address, index, dtype.code, words));
    }
    return words;
  }

  static void set(TensorBase x, long[] index, Scalar value) {
    long address = x.isWritable() ? locate(x, index) : 0;
    DType from = value.dtype;
    DType to = x.dtype();
    long bits = value.lowWord;
    if (address != 0
        && (from == DType.FLOAT64 && to == DType.FLOAT64
            || from == DType.INT64
                && (to == DType.INT64 || to == DType.INT32 && bits == (int) bits))) {
      store(x, address, bits);
    } else if (address != 0 && from == DType.FLOAT64 && to == DType.FLOAT32) {
      store(x, address, Float.floatToRawIntBits((float) Double.longBitsToDouble(bits)));
    } else {
      long highWord = value.highWord;
      Call.run(c -> Native.shim_set_element(index, from.code, bits, highWord, c.use(x)));
    }
  }

  private static long locate(TensorBase x, long[] index) {
    return x.facts.locate(Objects.requireNonNull(index, "index"));
  }

  private static long load(TensorBase x, long address) {
    try (Handle held = x.use()) {
      return Native.java_load(address, x.dtype().byteSize());
    }
  }

  private static void store(TensorBase x, long address, long bits) {
    try (Handle held = x.use()) {
      Native.java_store(address, x.dtype().byteSize(), bits);
    }
  }
}
