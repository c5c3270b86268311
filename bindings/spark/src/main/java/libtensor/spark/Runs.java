package libtensor.spark;

import org.apache.spark.Partitioner;

/** Gives each partition a run of consecutive block indices. */
final class Runs extends Partitioner {
  private static final long serialVersionUID = 1;

  private final long count;

  /** The length of a run, which is unsigned. */
  private final long length;

  private Runs(long count, long length) {
    this.count = count;
    this.length = length;
  }

  /** At most so many runs, as short as they can be. */
  static Runs even(long count, int most) {
    return new Runs(count, (count - 1) / most + 1);
  }

  /** At most so many runs whose length is a power of two, so that each is a node of the tree. */
  static Runs aligned(long count, int most) {
    return new Runs(count, 1L << (Long.SIZE - Long.numberOfLeadingZeros((count - 1) / most)));
  }

  @Override
  public int numPartitions() {
    return getPartition(count - 1) + 1;
  }

  @Override
  public int getPartition(Object index) {
    return (int) Long.divideUnsigned((Long) index, length);
  }
}
