package libtensor;

import java.util.Arrays;

/** What never changes about a handle, as the describing shims lay it out. */
final class Facts {
  /** Room for this many axes saves most tensors a second crossing. */
  private static final int USUAL_RANK = 4;

  private final long[] words;

  private Facts(long[] words) {
    this.words = words;
  }

  static Facts ofTensor(long address) {
    long[] words = new long[Native.SHIM_SHAPE + 2 * USUAL_RANK];
    Native.shim_describe(address, words);
    if (words[Native.SHIM_RANK] > USUAL_RANK) {
      words = new long[Native.SHIM_MOST_FACTS];
      Native.shim_describe(address, words);
    }
    return new Facts(words);
  }

  static Facts ofSparse(long address) {
    long[] words = new long[Native.SHIM_SHAPE + Native.TSR_MAX_RANK];
    Native.shim_sparse_describe(address, words);
    return new Facts(words);
  }

  static Facts ofFactor(long address) {
    long[] words = new long[Native.SHIM_SHAPE + Native.TSR_MAX_RANK];
    Native.shim_factor_describe(address, words);
    return new Facts(words);
  }

  long get(int fact) {
    return words[fact];
  }

  DType dtype() {
    return DType.withCode((int) words[Native.SHIM_DTYPE]);
  }

  int rank() {
    return (int) words[Native.SHIM_RANK];
  }

  long size() {
    return words[Native.SHIM_SIZE];
  }

  long bytes() {
    return size() * dtype().byteSize();
  }

  /** The size of a tensor, counting each broadcast axis before {@code endAxis} as of length 1. */
  long sizeWithoutRepeats(int endAxis) {
    long[] shape = shape();
    long[] strides = strides();
    long size = size();
    for (int axis = 0; axis < endAxis && size > 0; axis++) {
      size /= strides[axis] == 0 ? shape[axis] : 1;
    }
    return size;
  }

  /** The address of a tensor's element, or 0 if the index names none. */
  long locate(long[] index) {
    int rank = rank();
    if (index.length != rank) {
      return 0;
    }
    long offset = 0;
    for (int axis = 0; axis < rank; axis++) {
      long length = words[Native.SHIM_SHAPE + axis];
      long place = index[axis];
      place += place < 0 ? length : 0;
      if (place < 0 || place >= length) {
        return 0;
      }
      offset += place * words[Native.SHIM_SHAPE + rank + axis];
    }
    return words[Native.SHIM_DATA] + offset * dtype().byteSize();
  }

  long[] shape() {
    return Arrays.copyOfRange(words, Native.SHIM_SHAPE, Native.SHIM_SHAPE + rank());
  }

  long[] strides() {
    return Arrays.copyOfRange(words, Native.SHIM_SHAPE + rank(), Native.SHIM_SHAPE + 2 * rank());
  }
}
