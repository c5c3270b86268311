package libtensor;

import java.util.Arrays;
import java.util.function.ToLongFunction;

/**
 * A Philox4x32-10 generator. A value depends only on seed, stream, distribution, dtype and
 * position, and a fill of n elements advances the position by n. Threads that share a generator
 * take turns.
 */
public final class Rng extends Resource {
  private final Object turn = new Object();

  private Rng(long address) {
    super(Handle.Kind.RNG, address, Footprint.of(0));
  }

  /** Returns a generator of a seed's stream 0. */
  public static Rng seeded(long seed) {
    return seeded(seed, 0);
  }

  /** Returns a generator of one of a seed's independent streams. */
  public static Rng seeded(long seed, long stream) {
    return new Rng(Call.run(c -> Native.tsr_rng_create(c.context(), seed, stream)));
  }

  /** Returns the position of the next value, which is unsigned. */
  public long position() {
    synchronized (turn) {
      try (Handle rng = use()) {
        return Native.tsr_rng_position(rng.address);
      }
    }
  }

  /** Moves to any unsigned position, in constant time. */
  public void seek(long position) {
    inTurn(null, c -> Native.tsr_rng_seek(c.use(this), position));
  }

  /** Returns standard normal values, in float32 or float64. */
  public Tensor normal(DType dtype, long... shape) {
    return Tensor.filled(dtype, shape, result -> normalInto(0, 1, result));
  }

  /** Returns normal values, in float32 or float64. */
  public Tensor normal(double mean, double stddev, DType dtype, long... shape) {
    return Tensor.filled(dtype, shape, result -> normalInto(mean, stddev, result));
  }

  /** Fills the result with normal values. */
  public Tensor normalInto(double mean, double stddev, Tensor result) {
    return inTurn(
        result, c -> Native.tsr_fill_normal(c.context(), c.use(this), mean, stddev, c.use(result)));
  }

  /**
   * Returns normal values conditioned to lie in [low, high]. The bounds are values, and may be
   * infinite.
   */
  public Tensor truncatedNormal(
      double mean, double stddev, double low, double high, DType dtype, long... shape) {
    return Tensor.filled(
        dtype, shape, result -> truncatedNormalInto(mean, stddev, low, high, result));
  }

  /** Fills the result as {@link #truncatedNormal} does. */
  public Tensor truncatedNormalInto(
      double mean, double stddev, double low, double high, Tensor result) {
    return inTurn(
        result,
        c ->
            Native.tsr_fill_truncated_normal(
                c.context(), c.use(this), mean, stddev, low, high, c.use(result)));
  }

  /** Returns uniform values in [0, 1), in float32 or float64. */
  public Tensor uniform(DType dtype, long... shape) {
    return uniform(0, 1, dtype, shape);
  }

  /** Returns uniform values in [low, high), in float32 or float64. */
  public Tensor uniform(double low, double high, DType dtype, long... shape) {
    return Tensor.filled(dtype, shape, result -> uniformInto(low, high, result));
  }

  /** Fills the result with uniform values in [low, high). */
  public Tensor uniformInto(double low, double high, Tensor result) {
    return inTurn(
        result, c -> Native.tsr_fill_uniform(c.context(), c.use(this), low, high, c.use(result)));
  }

  /** Returns uniform integers in [low, high), a range that must fit the dtype. */
  public Tensor integers(long low, long high, DType dtype, long... shape) {
    return Tensor.filled(dtype, shape, result -> integersInto(low, high, result));
  }

  /** Fills the result with uniform integers in [low, high), or as the options say. */
  public Tensor integersInto(long low, long high, Tensor result, BoundsOption... options) {
    int flags = Arrays.stream(options).mapToInt(option -> option.code).reduce(0, (a, b) -> a | b);
    return inTurn(
        result,
        c -> Native.tsr_fill_integers(c.context(), c.use(this), low, high, flags, c.use(result)));
  }

  private Tensor inTurn(Tensor result, ToLongFunction<Call> body) {
    synchronized (turn) {
      return Call.into(result, body);
    }
  }
}
