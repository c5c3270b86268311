package libtensor;

/**
 * The elements that {@link Tensor#topK(long)} chose.
 *
 * @param values the elements, in sorted order
 * @param indices their places along the axis, as int64
 */
public record TopK(Tensor values, Tensor indices) implements AutoCloseable {
  /** Closes each tensor. */
  @Override
  public void close() {
    values.close();
    indices.close();
  }
}
