package libtensor;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/** Copies between tensors and arrays of arrays, a row at a time. */
final class NestedArrays {
  private NestedArrays() {}

  /**
   * Copies nested primitive arrays, such as a {@code float[][]}. Ragged or null rows are refused.
   */
  public static Tensor of(Object[] rows) {
    DType dtype = dtypeOf(rows.getClass());
    long[] shape = new long[depthOf(rows.getClass())];
    Object level = rows;
    for (int axis = 0; axis < shape.length && level != null; axis++) {
      shape[axis] = Array.getLength(level);
      level = level instanceof Object[] inner && inner.length > 0 ? inner[0] : null;
    }
    forEachRow(rows, shape, 0, 0, (row, first) -> {});
    return Tensor.filled(
        dtype,
        shape,
        result ->
            forEachRow(
                rows,
                shape,
                0,
                0,
                (row, first) -> HostArrays.write(result, first, row, 0, Array.getLength(row))));
  }

  static <T> T toArray(TensorBase x, Class<T> type) {
    DType wanted = dtypeOf(type);
    if (depthOf(type) != x.rank()) {
      throw new TensorException.ShapeMismatch(
          "a tensor of shape " + Arrays.toString(x.shape()) + " is not a " + type.getSimpleName());
    }
    long[] shape = x.shape();
    shape[shape.length - 1] *= x.dtype().parts();
    int[] lengths = Arrays.stream(shape).mapToInt(HostArrays::arrayLength).toArray();
    try (Tensor source =
        x.dtype().carrier == wanted.carrier ? x.share() : HostArrays.widen(x, wanted)) {
      Object rows = Array.newInstance(wanted.carrier, lengths);
      int parts = source.dtype().parts();
      forEachRow(
          rows,
          shape,
          0,
          0,
          (row, first) -> HostArrays.read(source, first / parts, row, 0, Array.getLength(row)));
      return type.cast(rows);
    }
  }

  /** Visits each innermost array with its row-major position, refusing ragged and null ones. */
  private static void forEachRow(
      Object level,
      long[] shape,
      int axis,
      long index,
      java.util.function.ObjLongConsumer<Object> visit) {
    if (level == null) {
      throw new TensorException.InvalidArgument("row " + index + " at depth " + axis + " is null");
    }
    if (Array.getLength(level) != shape[axis]) {
      throw new TensorException.ShapeMismatch(
          "the array is ragged: row "
              + index
              + " at depth "
              + axis
              + " has length "
              + Array.getLength(level)
              + ", but the first has "
              + shape[axis]);
    }
    if (level instanceof Object[] rows) {
      for (int i = 0; i < rows.length; i++) {
        forEachRow(rows[i], shape, axis + 1, index * rows.length + i, visit);
      }
    } else {
      visit.accept(level, index * shape[axis]);
    }
  }

  private static int depthOf(Class<?> type) {
    return type.isArray() ? 1 + depthOf(type.getComponentType()) : 0;
  }

  private static DType dtypeOf(Class<?> type) {
    Class<?> element = type;
    while (element.isArray()) {
      element = element.getComponentType();
    }
    for (DType dtype :
        List.of(
            DType.BOOL,
            DType.INT8,
            DType.INT16,
            DType.INT32,
            DType.INT64,
            DType.FLOAT32,
            DType.FLOAT64)) {
      if (type.isArray() && dtype.carrier == element) {
        return dtype;
      }
    }
    throw new TensorException.UnsupportedDType(
        type.getSimpleName() + " is not an array of primitive numbers or booleans");
  }
}
