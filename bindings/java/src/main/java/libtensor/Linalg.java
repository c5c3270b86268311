package libtensor;

/**
 * Diagonals and triangular solves. The last two axes hold matrices, and the axes before them
 * broadcast. Diagonal k lies k places above the main one. Packed diagonals are [..., K, N], highest
 * first, and a single diagonal has no K axis. A right-hand side is [..., N, M], or a vector.
 */
public final class Linalg {
  private Linalg() {}

  /** Returns a copy of the matrix with diagonals {@code low} to {@code high} replaced. */
  public static Tensor setDiag(
      Tensor matrix, Tensor diagonals, long low, long high, BandLayout layout) {
    return Call.tensor(
        c ->
            Native.tsr_set_diag(
                c.context(), c.use(matrix), c.use(diagonals), low, high, layout.code));
  }

  /** Returns diagonals {@code low} to {@code high} of the matrix, padded with zeros. */
  public static Tensor diagPart(Tensor matrix, long low, long high, BandLayout layout) {
    return Call.tensor(
        c -> Native.tsr_diag_part(c.context(), c.use(matrix), low, high, layout.code));
  }

  /**
   * Solves A x = rhs, where A is the matrix's lower triangle unless the options say otherwise.
   *
   * @throws TensorException.Singular if a pivot is zero
   */
  public static Tensor triangularSolve(Tensor matrix, Tensor rhs, SolveOption... options) {
    return Call.tensor(
        c -> Native.tsr_triangular_solve(c.context(), c.use(matrix), c.use(rhs), flags(options)));
  }

  /** Writes {@link #triangularSolve} to the result. */
  public static Tensor triangularSolveInto(
      Tensor matrix, Tensor rhs, Tensor result, SolveOption... options) {
    return Call.into(
        result,
        c ->
            Native.tsr_triangular_solve_into(
                c.context(), c.use(matrix), c.use(rhs), flags(options), c.use(result)));
  }

  /**
   * Like {@link #triangularSolve}, for a triangle given as its K diagonals nearest the main one.
   */
  public static Tensor bandedTriangularSolve(
      Tensor bands, BandLayout layout, Tensor rhs, SolveOption... options) {
    return Call.tensor(
        c ->
            Native.tsr_banded_triangular_solve(
                c.context(), c.use(bands), layout.code, c.use(rhs), flags(options)));
  }

  /** Writes {@link #bandedTriangularSolve} to the result. */
  public static Tensor bandedTriangularSolveInto(
      Tensor bands, BandLayout layout, Tensor rhs, Tensor result, SolveOption... options) {
    return Call.into(
        result,
        c ->
            Native.tsr_banded_triangular_solve_into(
                c.context(), c.use(bands), layout.code, c.use(rhs), flags(options), c.use(result)));
  }

  private static int flags(SolveOption[] options) {
    int flags = 0;
    for (SolveOption option : options) {
      flags |= option.code;
    }
    return flags;
  }
}
