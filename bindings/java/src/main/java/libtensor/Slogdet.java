package libtensor;

/**
 * Determinants in a form that cannot overflow.
 *
 * @param sign the sign or phase of each, or 0 if its matrix is singular
 * @param logabsdet the natural logarithm of its magnitude
 */
public record Slogdet(Tensor sign, Tensor logabsdet) implements AutoCloseable {
  /** Closes each tensor. */
  @Override
  public void close() {
    sign.close();
    logabsdet.close();
  }
}
