package libtensor;

/**
 * A tensor's distinct elements, and how often they occur.
 *
 * @param values the distinct elements, in ascending order
 * @param counts how often each occurs, as int64
 */
public record UniqueCounts(Tensor values, Tensor counts) implements AutoCloseable {
  /** Closes each tensor. */
  @Override
  public void close() {
    values.close();
    counts.close();
  }
}
