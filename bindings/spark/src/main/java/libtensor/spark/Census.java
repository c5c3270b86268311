package libtensor.spark;

/** Checks that ranges of blocks, given in order, hold each block exactly once. */
final class Census {
  private final long count;
  private long next;

  Census(long count) {
    this.count = count;
  }

  void add(long first, long end) {
    if (first < next) {
      throw new IllegalStateException("block " + first + " appears more than once");
    }
    if (first > next) {
      throw new IllegalStateException("block " + next + " of " + count + " is missing");
    }
    next = end;
  }

  void finish() {
    add(count, count);
  }
}
