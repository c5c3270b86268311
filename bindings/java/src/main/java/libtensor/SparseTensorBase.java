package libtensor;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.ToLongFunction;

/**
 * An immutable list of coordinates and values. Coordinates may come in any order and repeat; every
 * operation takes repeats as their sum. In an operation, only the dense side broadcasts. It
 * serialises as a {@link Tensor} does.
 */
abstract class SparseTensorBase extends Resource {
  private final Facts facts;

  /** Only Spark reads this, by reflection. */
  private final transient Object weight;

  SparseTensorBase(long address, Facts facts) {
    super(Handle.Kind.SPARSE, address, Footprint.NONE);
    this.facts = facts;
    weight = SparkStore.weighing(facts.bytes() + facts.size() * facts.rank() * Long.BYTES);
  }

  static SparseTensor make(ToLongFunction<Call> body) {
    long address = Call.run(body);
    return new SparseTensor(address, Facts.ofSparse(address));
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

  /**
   * Reads one tensor that {@link #writeTo} wrote, and nothing after it. Memory is taken only as
   * elements arrive, whatever the header claims.
   *
   * @throws TensorException.BadFormat if the bytes are damaged or end early
   */
  public static SparseTensor readFrom(InputStream input) throws IOException {
    return StoredReader.readSparse(input);
  }

  /** Writes this in the stored format, which every later version reads on any machine. */
  public void writeTo(OutputStream output) throws IOException {
    StoredWriter.write((SparseTensor) this, output);
  }

  Object writeReplace() {
    return new SerialForm((SparseTensor) this);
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
