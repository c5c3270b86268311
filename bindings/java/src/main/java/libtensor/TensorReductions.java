package libtensor;

/** A tensor's reductions. */
abstract class TensorReductions extends TensorComparisons {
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

  /** Returns whether any element is true. */
  public Tensor any() {
    return any(Axes.all());
  }

  /** Returns whether any element is true over the given axes, which are dropped. */
  public Tensor any(int... axes) {
    return any(Axes.of(axes));
  }

  /** Returns whether any element is true over the given axes. */
  public Tensor any(Axes axes) {
    return reduce(Native.TSR_ANY, axes);
  }

  /** Writes {@link #any(Axes)} to the result. */
  public Tensor anyInto(Axes axes, Tensor result) {
    return reduceInto(Native.TSR_ANY, axes, result);
  }

  /** Returns whether every element is true. */
  public Tensor all() {
    return all(Axes.all());
  }

  /** Returns whether every element is true over the given axes, which are dropped. */
  public Tensor all(int... axes) {
    return all(Axes.of(axes));
  }

  /** Returns whether every element is true over the given axes. */
  public Tensor all(Axes axes) {
    return reduce(Native.TSR_ALL, axes);
  }

  /** Writes {@link #all(Axes)} to the result. */
  public Tensor allInto(Axes axes, Tensor result) {
    return reduceInto(Native.TSR_ALL, axes, result);
  }

  /** Returns the number of non-zero elements. */
  public Tensor countNonzero() {
    return countNonzero(Axes.all());
  }

  /** Returns the number of non-zero elements over the given axes, which are dropped. */
  public Tensor countNonzero(int... axes) {
    return countNonzero(Axes.of(axes));
  }

  /** Returns the number of non-zero elements over the given axes. */
  public Tensor countNonzero(Axes axes) {
    return reduce(Native.TSR_COUNT_NONZERO, axes);
  }

  /** Writes {@link #countNonzero(Axes)} to the result. */
  public Tensor countNonzeroInto(Axes axes, Tensor result) {
    return reduceInto(Native.TSR_COUNT_NONZERO, axes, result);
  }

  /** Returns the row-major position of the first maximum or NaN. */
  public Tensor argmax() {
    return argmax(Axes.all());
  }

  /**
   * Returns the row-major position of the first maximum or NaN over the given axes, which are
   * dropped.
   */
  public Tensor argmax(int... axes) {
    return argmax(Axes.of(axes));
  }

  /** Returns the row-major position of the first maximum or NaN over the given axes. */
  public Tensor argmax(Axes axes) {
    return reduce(Native.TSR_ARGMAX, axes);
  }

  /** Writes {@link #argmax(Axes)} to the result. */
  public Tensor argmaxInto(Axes axes, Tensor result) {
    return reduceInto(Native.TSR_ARGMAX, axes, result);
  }

  /** Returns the row-major position of the first minimum or NaN. */
  public Tensor argmin() {
    return argmin(Axes.all());
  }

  /**
   * Returns the row-major position of the first minimum or NaN over the given axes, which are
   * dropped.
   */
  public Tensor argmin(int... axes) {
    return argmin(Axes.of(axes));
  }

  /** Returns the row-major position of the first minimum or NaN over the given axes. */
  public Tensor argmin(Axes axes) {
    return reduce(Native.TSR_ARGMIN, axes);
  }

  /** Writes {@link #argmin(Axes)} to the result. */
  public Tensor argminInto(Axes axes, Tensor result) {
    return reduceInto(Native.TSR_ARGMIN, axes, result);
  }

  /** Returns the population variance of all elements. */
  public Tensor var() {
    return var(Axes.all());
  }

  /** Returns the population variance over the given axes, which are dropped. */
  public Tensor var(int... axes) {
    return var(Axes.of(axes));
  }

  /** Returns the population variance over the given axes. */
  public Tensor var(Axes axes) {
    return var(axes, 0);
  }

  /** Returns the variance whose divisor is the count less {@code correction}. */
  public Tensor var(Axes axes, double correction) {
    return Call.tensor(
        c -> Native.tsr_var(c.context(), c.use(this), axes.indices, correction, axes.flags));
  }

  /** Returns the population standard deviation of all elements. */
  public Tensor std() {
    return std(Axes.all());
  }

  /** Returns the population standard deviation over the given axes, which are dropped. */
  public Tensor std(int... axes) {
    return std(Axes.of(axes));
  }

  /** Returns the population standard deviation over the given axes. */
  public Tensor std(Axes axes) {
    return std(axes, 0);
  }

  /** Returns the standard deviation whose divisor is the count less {@code correction}. */
  public Tensor std(Axes axes, double correction) {
    return Call.tensor(
        c -> Native.tsr_std(c.context(), c.use(this), axes.indices, correction, axes.flags));
  }

  /** Returns the running sums along an axis. Those of integers are 64-bit. */
  public Tensor cumulativeSum(int axis) {
    return cumulativeSum(axis, false);
  }

  /** Returns the running sums along an axis, with a 0 in front if asked. */
  public Tensor cumulativeSum(int axis, boolean includeInitial) {
    int flags = includeInitial ? Native.TSR_INCLUDE_INITIAL : 0;
    return Call.tensor(c -> Native.tsr_cumulative_sum(c.context(), c.use(this), axis, flags));
  }

  /** Returns the running products along an axis. Those of integers are 64-bit. */
  public Tensor cumulativeProd(int axis) {
    return cumulativeProd(axis, false);
  }

  /** Returns the running products along an axis, with a 1 in front if asked. */
  public Tensor cumulativeProd(int axis, boolean includeInitial) {
    int flags = includeInitial ? Native.TSR_INCLUDE_INITIAL : 0;
    return Call.tensor(c -> Native.tsr_cumulative_prod(c.context(), c.use(this), axis, flags));
  }

  /** Returns the differences between neighbours along the last axis. */
  public Tensor diff() {
    return diff(1, -1);
  }

  /** Returns the differences between neighbours along an axis, taken n times over. */
  public Tensor diff(long n, int axis) {
    return Call.tensor(c -> Native.tsr_diff(c.context(), c.use(this), n, axis));
  }

  /** Returns how often each value from 0 on occurs in a vector of integers, as int64. */
  public Tensor bincount() {
    return bincount(0);
  }

  /** Like {@link #bincount()}, with at least {@code minLength} counts. */
  public Tensor bincount(long minLength) {
    return Call.tensor(c -> Native.tsr_bincount(c.context(), c.use(this), 0, minLength));
  }

  /** Like {@link #bincount(long)}, with the float64 sum of its weights for each value. */
  public Tensor bincount(Tensor weights, long minLength) {
    return Call.tensor(
        c -> Native.tsr_bincount(c.context(), c.use(this), c.use(weights), minLength));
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
