package libtensor;

import java.util.Arrays;
import java.util.function.ToLongFunction;

/**
 * A matrix, or a batch of them, that {@link Linalg} has factored for many solves. It is immutable,
 * so any number of threads may use it. It keeps no reference to its input, and tensors read from it
 * outlive it.
 */
abstract class FactorBase extends Resource {
  private final Facts facts;

  /** Only Spark reads this, by reflection. */
  private final transient Object weight;

  FactorBase(long address, Facts facts, long bytes) {
    super(Handle.Kind.FACTOR, address, Footprint.NONE);
    this.facts = facts;
    weight = SparkStore.weighing(bytes);
  }

  /** The library does not tell a factor's size. Bands gain rows, which pivoting may fill. */
  static Factor make(Tensor input, long fillRows, ToLongFunction<Call> body) {
    long address = Call.run(body);
    Facts facts = Facts.ofFactor(address);
    long rows = input.shape()[input.rank() - 2];
    long columns = input.facts.sizeWithoutRepeats(input.rank() - 2) / Math.max(rows, 1);
    return new Factor(address, facts, (rows + fillRows) * columns * facts.dtype().byteSize());
  }

  /** Returns the dtype that the factors are held in. */
  public DType dtype() {
    return facts.dtype();
  }

  /** Returns the number of axes of the matrices in dense form, batch axes included. */
  public int rank() {
    return facts.rank();
  }

  /** Returns the shape of the matrices in dense form, [..., N, N]. */
  public long[] shape() {
    return facts.shape();
  }

  @Override
  public String toString() {
    return dtype() + " factor of shape " + Arrays.toString(shape());
  }
}
