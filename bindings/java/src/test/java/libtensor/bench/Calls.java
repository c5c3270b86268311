package libtensor.bench;

import static libtensor.DType.FLOAT32;

import libtensor.Rng;
import libtensor.Tensor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The calls that bench/calls.cpp makes from C. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
public class Calls {
  @Param({"16", "1048576"})
  private int size;

  private Tensor left;
  private Tensor right;
  private Tensor sum;

  @Setup
  public void fill() {
    Rng rng = Rng.seeded(1);
    left = rng.uniform(FLOAT32, size);
    right = rng.uniform(FLOAT32, size);
    sum = rng.uniform(FLOAT32, size);
  }

  @Benchmark
  public Tensor addInto() {
    return left.addInto(right, sum);
  }
}
