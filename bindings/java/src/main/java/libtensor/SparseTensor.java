package libtensor;

import java.util.Arrays;
import java.util.function.ToLongFunction;

/**
 * An immutable list of coordinates and values. Coordinates may come in any order and repeat;
 * repeats add up in the dense form. In an operation, only the dense side broadcasts.
 */
public final class SparseTensor extends Resource {
  private final Facts facts;

  private SparseTensor(long address, Facts facts) {
    super(
        Handle.Kind.SPARSE,
        address,
        Footprint.of(facts.bytes() + facts.size() * facts.rank() * Long.BYTES));
    this.facts = facts;
  }

  private static SparseTensor make(ToLongFunction<Call> body) {
    long address = Call.run(body);
    return new SparseTensor(address, Facts.ofSparse(address));
  }

  /** Copies indices, [count, rank] of int64 or int32, and values, [count]. */
  public static SparseTensor fromCoo(Tensor indices, Tensor values, long... shape) {
    return make(c -> Native.tsr_sparse_from_coo(c.context(), c.use(indices), c.use(values), shape));
  }

  /** Returns the type of the values. */
  public DType dtype() {
    return facts.dtype();
  }

  /** Returns the number of axes. */
  public int rank() {
    return facts.rank();
  }

  /** Returns the length of each axis. */
  public long[] shape() {
    return facts.shape();
  }

  /** Returns the number of stored entries. */
  public long count() {
    return facts.size();
  }

  /** Returns the coordinates of the stored entries, as read-only int64 [count, rank]. */
  public Tensor indices() {
    return Call.view(this, c -> Native.tsr_sparse_indices(c.use(this)));
  }

  /** Returns the values of the stored entries, as a read-only [count]. */
  public Tensor values() {
    return Call.view(this, c -> Native.tsr_sparse_values(c.use(this)));
  }

  /** Returns the dense form, with zeros wherever nothing is stored. */
  public Tensor toDense() {
    return Call.tensor(c -> Native.tsr_sparse_to_dense(c.context(), c.use(this)));
  }

  /** Returns {@code op(value, dense element)} for each stored entry; other cells stay unstored. */
  public SparseTensor combine(BinaryOp op, Tensor dense) {
    return make(
        c -> Native.tsr_sparse_dense_binary(c.context(), op.code, c.use(this), c.use(dense)));
  }

  /** Multiplies each stored entry by its dense element. */
  public SparseTensor mul(Tensor dense) {
    return combine(BinaryOp.MULTIPLY, dense);
  }

  /** Divides each stored entry by its dense element. */
  public SparseTensor div(Tensor dense) {
    return combine(BinaryOp.DIVIDE, dense);
  }

  /** Returns the ordinary sum with a dense tensor, which is dense. */
  public Tensor plusDense(Tensor dense) {
    return Call.tensor(c -> Native.tsr_sparse_plus_dense(c.context(), c.use(this), c.use(dense)));
  }

  @Override
  public String toString() {
    return "sparse "
        + dtype()
        + " tensor of shape "
        + Arrays.toString(shape())
        + " with "
        + count()
        + " entries";
  }
}
