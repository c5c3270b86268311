package libtensor;

/** Copies of a tensor in other arrangements. */
abstract class TensorArranging extends TensorIndexing {
  TensorArranging(long address, Facts facts, Footprint footprint) {
    super(address, facts, footprint);
  }

  /**
   * Returns a copy with each element moved {@code shift} places on along an axis. Those past its
   * end return at its start.
   */
  public Tensor roll(long shift, int axis) {
    return Call.tensor(c -> Native.tsr_roll(c.context(), c.use(this), shift, axis));
  }

  /**
   * Returns copies of all of this, so many along each axis. The last count goes with the last axis,
   * and missing counts or axes are taken as 1.
   */
  public Tensor tile(long... repetitions) {
    return Call.tensor(c -> Native.tsr_tile(c.context(), c.use(this), repetitions));
  }

  /**
   * Returns each element along an axis several times: one count for all, or a vector of one for
   * each.
   */
  public Tensor repeat(Operand repeats, int axis) {
    return Call.tensor(c -> Native.tsr_repeat(c.context(), c.use(this), c.operand(repeats), axis));
  }

  /** Returns each element along an axis the same number of times. */
  public Tensor repeat(long repeats, int axis) {
    return repeat(Scalar.of(repeats), axis);
  }

  /**
   * Returns a copy with a border of zeros. The widths are those before and after each axis in turn,
   * or one such pair or one width for all.
   */
  public Tensor pad(long... widths) {
    return pad(PadMode.CONSTANT, widths);
  }

  /** Like {@link #pad(long...)}, with the border that the mode describes. */
  public Tensor pad(PadMode mode, long... widths) {
    return Call.tensor(c -> Native.tsr_pad(c.context(), c.use(this), widths, mode.code, 0));
  }

  /** Like {@link #pad(long...)}, with a border of a number or a tensor of rank 0. */
  public Tensor padWith(Operand value, long... widths) {
    return Call.tensor(
        c ->
            Native.tsr_pad(
                c.context(), c.use(this), widths, PadMode.CONSTANT.code, c.operand(value)));
  }

  /** Like {@link #pad(long...)}, with a border of a real number. */
  public Tensor padWith(double value, long... widths) {
    return padWith(Scalar.of(value), widths);
  }

  /** Like {@link #pad(long...)}, with a border of an integer. */
  public Tensor padWith(long value, long... widths) {
    return padWith(Scalar.of(value), widths);
  }

  /** Returns a copy with zeros above the main diagonal of each matrix in the last two axes. */
  public Tensor tril() {
    return tril(0);
  }

  /** Returns a copy with zeros above diagonal k, which lies k places above the main one. */
  public Tensor tril(long k) {
    return Call.tensor(c -> Native.tsr_tril(c.context(), c.use(this), k));
  }

  /** Returns a copy with zeros below the main diagonal of each matrix in the last two axes. */
  public Tensor triu() {
    return triu(0);
  }

  /** Returns a copy with zeros below diagonal k, which lies k places above the main one. */
  public Tensor triu(long k) {
    return Call.tensor(c -> Native.tsr_triu(c.context(), c.use(this), k));
  }
}
