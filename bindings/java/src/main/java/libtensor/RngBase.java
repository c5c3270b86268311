package libtensor;

import java.util.function.ToLongFunction;

/**
 * A Philox4x32-10 generator. A value depends only on seed, stream, distribution, dtype and
 * position, and a fill of n elements advances the position by n. Threads may share a generator:
 * each fill reserves positions of its own. Poisson and binomial values come from Boost.Random, and
 * are fixed only for one version of Boost and of the C library.
 */
abstract class RngBase extends Resource {
  RngBase(long address) {
    super(Handle.Kind.RNG, address, Footprint.NONE);
  }

  static Rng make(ToLongFunction<Call> body) {
    return new Rng(Call.run(body));
  }

  /** Returns the position of the next value, which is unsigned. */
  public long position() {
    try (Handle rng = use()) {
      return Native.tsr_rng_position(rng.address);
    }
  }
}
