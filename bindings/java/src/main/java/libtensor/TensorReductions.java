package libtensor;

/** A tensor's reductions. */
abstract class TensorReductions extends TensorUnary {
  TensorReductions(long address, Facts facts, Footprint footprint) {
    super(address, facts, footprint);
  }

  /** Returns the sum of all elements. That of integers is 64-bit. */
  public Tensor sum() {
    return sum(Axes.all());
  }

  /** Returns the sum over the given axes, which are dropped. */
  public Tensor sum(int... axes) {
    return sum(Axes.of(axes));
  }

  /** Returns the sum over the given axes. */
  public Tensor sum(Axes axes) {
    return reduce(Native.TSR_SUM, axes);
  }

  /** Writes {@link #sum(Axes)} to the result. */
  public Tensor sumInto(Axes axes, Tensor result) {
    return reduceInto(Native.TSR_SUM, axes, result);
  }

  /** Returns the product of all elements. That of integers is 64-bit. */
  public Tensor prod() {
    return prod(Axes.all());
  }

  /** Returns the product over the given axes, which are dropped. */
  public Tensor prod(int... axes) {
    return prod(Axes.of(axes));
  }

  /** Returns the product over the given axes. */
  public Tensor prod(Axes axes) {
    return reduce(Native.TSR_PROD, axes);
  }

  /** Writes {@link #prod(Axes)} to the result. */
  public Tensor prodInto(Axes axes, Tensor result) {
    return reduceInto(Native.TSR_PROD, axes, result);
  }

  /** Returns the mean of all elements. That of integers is float64. */
  public Tensor mean() {
    return mean(Axes.all());
  }

  /** Returns the mean over the given axes, which are dropped. */
  public Tensor mean(int... axes) {
    return mean(Axes.of(axes));
  }

  /** Returns the mean over the given axes. */
  public Tensor mean(Axes axes) {
    return reduce(Native.TSR_MEAN, axes);
  }

  /** Writes {@link #mean(Axes)} to the result. */
  public Tensor meanInto(Axes axes, Tensor result) {
    return reduceInto(Native.TSR_MEAN, axes, result);
  }

  /** Returns the maximum of all elements. */
  public Tensor max() {
    return max(Axes.all());
  }

  /** Returns the maximum over the given axes, which are dropped. */
  public Tensor max(int... axes) {
    return max(Axes.of(axes));
  }

  /** Returns the maximum over the given axes. */
  public Tensor max(Axes axes) {
    return reduce(Native.TSR_MAX, axes);
  }

  /** Writes {@link #max(Axes)} to the result. */
  public Tensor maxInto(Axes axes, Tensor result) {
    return reduceInto(Native.TSR_MAX, axes, result);
  }

  /** Returns the minimum of all elements. */
  public Tensor min() {
    return min(Axes.all());
  }

  /** Returns the minimum over the given axes, which are dropped. */
  public Tensor min(int... axes) {
    return min(Axes.of(axes));
  }

  /** Returns the minimum over the given axes. */
  public Tensor min(Axes axes) {
    return reduce(Native.TSR_MIN, axes);
  }

  /** Writes {@link #min(Axes)} to the result. */
  public Tensor minInto(Axes axes, Tensor result) {
    return reduceInto(Native.TSR_MIN, axes, result);
  }

  private Tensor reduce(int op, Axes axes) {
    return Call.tensor(
        c -> Native.tsr_reduce(c.context(), op, c.use(this), axes.indices, axes.flags));
  }

  private Tensor reduceInto(int op, Axes axes, Tensor result) {
    return Call.into(
        result,
        c ->
            Native.tsr_reduce_into(
                c.context(), op, c.use(this), axes.indices, axes.flags, c.use(result)));
  }
}
