package libtensor;

/** Sorting and searching a tensor. */
abstract class TensorSorting extends TensorArranging {
  TensorSorting(long address, Facts facts, Footprint footprint) {
    super(address, facts, footprint);
  }

  /** Returns a copy sorted in ascending order along the last axis. */
  public Tensor sort() {
    return sort(-1);
  }

  /** Returns a copy sorted in ascending order along an axis. */
  public Tensor sort(int axis) {
    return sort(axis, SortOrder.ASCENDING);
  }

  /**
   * Returns a copy sorted along an axis. Complex numbers go by their real and then their imaginary
   * part.
   */
  public Tensor sort(int axis, SortOrder order) {
    return Call.tensor(c -> Native.tsr_sort(c.context(), c.use(this), axis, order.sortFlags));
  }

  /** Returns the int64 indices that sort this in ascending order along the last axis. */
  public Tensor argsort() {
    return argsort(-1);
  }

  /** Returns the int64 indices that sort this in ascending order along an axis. */
  public Tensor argsort(int axis) {
    return argsort(axis, SortOrder.ASCENDING);
  }

  /**
   * Returns the int64 indices that sort this along an axis. Complex numbers go by their real and
   * then their imaginary part.
   */
  public Tensor argsort(int axis, SortOrder order) {
    return Call.tensor(c -> Native.tsr_argsort(c.context(), c.use(this), axis, order.sortFlags));
  }

  /** Returns the k largest elements along the last axis, and their indices. */
  public TopK topK(long k) {
    return topK(k, -1);
  }

  /** Returns the k largest elements along an axis, and their indices. */
  public TopK topK(long k, int axis) {
    return topK(k, axis, SortOrder.DESCENDING);
  }

  /**
   * Returns the first k elements of a sort along an axis, and their indices. An ascending one gives
   * the smallest.
   */
  public TopK topK(long k, int axis, SortOrder order) {
    Tensor[] made =
        Call.tensors(
            2,
            (c, out) -> Native.shim_top_k(c.context(), c.use(this), k, axis, order.topFlags, out));
    return new TopK(made[0], made[1]);
  }

  /** Returns the first place in this ascending vector where each value could go, as int64. */
  public Tensor searchsorted(Operand values) {
    return searchsorted(values, Side.LEFT);
  }

  /** Like {@link #searchsorted(Operand)}, for a real number. */
  public Tensor searchsorted(double value) {
    return searchsorted(Scalar.of(value));
  }

  /** Like {@link #searchsorted(Operand)}, for an integer. */
  public Tensor searchsorted(long value) {
    return searchsorted(Scalar.of(value));
  }

  /** Returns the first or last place in this ascending vector where each value could go. */
  public Tensor searchsorted(Operand values, Side side) {
    return Call.tensor(
        c -> Native.tsr_searchsorted(c.context(), c.use(this), c.operand(values), side.code));
  }

  /** Like {@link #searchsorted(Operand, Side)}, for a real number. */
  public Tensor searchsorted(double value, Side side) {
    return searchsorted(Scalar.of(value), side);
  }

  /** Like {@link #searchsorted(Operand, Side)}, for an integer. */
  public Tensor searchsorted(long value, Side side) {
    return searchsorted(Scalar.of(value), side);
  }

  /** Returns the distinct elements in ascending order. All NaNs count as one. */
  public Tensor unique() {
    return Call.tensor(c -> Native.shim_unique_values(c.context(), c.use(this)));
  }

  /** Returns {@link #unique}, and how often each occurs. */
  public UniqueCounts uniqueCounts() {
    Tensor[] made =
        Call.tensors(2, (c, out) -> Native.shim_unique_counts(c.context(), c.use(this), out));
    return new UniqueCounts(made[0], made[1]);
  }

  /** Returns {@link #unique}, and where and how often each occurs. */
  public UniqueAll uniqueAll() {
    Tensor[] made =
        Call.tensors(4, (c, out) -> Native.shim_unique_all(c.context(), c.use(this), out));
    return new UniqueAll(made[0], made[1], made[2], made[3]);
  }
}
