package libtensor;

/**
 * A sparse matrix as compressed rows.
 *
 * @param offsets where each row starts in the other two, and where the last ends, as int64
 * @param columns the column of each entry, as int64
 * @param values the value of each entry
 */
public record Csr(Tensor offsets, Tensor columns, Tensor values) implements AutoCloseable {
  /** Closes each tensor. */
  @Override
  public void close() {
    offsets.close();
    columns.close();
    values.close();
  }
}
