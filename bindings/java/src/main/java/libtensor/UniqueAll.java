package libtensor;

/**
 * A tensor's distinct elements, and where they occur. All but the values are int64.
 *
 * @param values the distinct elements, in ascending order
 * @param indices the row-major position where each first occurs
 * @param inverseIndices for each element of the tensor, its place among the values
 * @param counts how often each occurs
 */
public record UniqueAll(Tensor values, Tensor indices, Tensor inverseIndices, Tensor counts)
    implements AutoCloseable {
  /** Closes each tensor. */
  @Override
  public void close() {
    values.close();
    indices.close();
    inverseIndices.close();
    counts.close();
  }
}
