package libtensor;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * Reads one tensor in the stored format of docs/formats/stored-format.md, and not a byte past it.
 */
final class StoredReader {
  /** What a header alone can make this allocate. Most blocks fit, and are read in one stage. */
  private static final long TRUSTED_BYTES = 4 << 20;

  /** Memory grows by this factor as elements arrive, which copies a seventh of them again. */
  private static final int GROWTH = 8;

  private final InputStream input;
  private final CRC32C checksum = new CRC32C();

  private record Header(DType dtype, long[] shape) {}

  private StoredReader(InputStream input) {
    this.input = input;
  }

  static Tensor readDense(InputStream input) throws IOException {
    StoredReader reader = new StoredReader(input);
    Header header = reader.header(StoredFormat.DENSE);
    reader.endSection("header");
    try (Scope scope = Scope.open()) {
      Tensor x = reader.elements(header.dtype, header.shape);
      reader.endSection("elements");
      return scope.keep(x);
    }
  }

  static SparseTensor readSparse(InputStream input) throws IOException {
    StoredReader reader = new StoredReader(input);
    Header header = reader.header(StoredFormat.SPARSE);
    long count = reader.take(Long.BYTES).getLong();
    reader.endSection("header");
    try (Scope scope = Scope.open()) {
      Tensor indices = reader.elements(DType.INT64, count, header.shape.length);
      Tensor values = reader.elements(header.dtype, count);
      reader.endSection("elements");
      try {
        return scope.keep(SparseTensor.fromCoo(indices, values, header.shape));
      } catch (TensorException.OutOfRange | TensorException.InvalidArgument e) {
        throw damaged(e.getMessage());
      }
    }
  }

  private Header header(byte wantedKind) throws IOException {
    ByteBuffer prefix = take(StoredFormat.PREFIX_BYTES);
    if (prefix.getInt() != StoredFormat.MAGIC) {
      throw damaged("it does not start with \"TNSR\"");
    }
    int version = Byte.toUnsignedInt(prefix.get());
    if (version != StoredFormat.VERSION) {
      throw damaged("it has format version " + version + ", and this library reads version 1");
    }
    if (prefix.get() != wantedKind) {
      throw damaged("it is not " + (wantedKind == StoredFormat.DENSE ? "dense" : "sparse"));
    }
    int code = Byte.toUnsignedInt(prefix.get());
    if (code == 0 || code > DType.values().length) {
      throw damaged(code + " is not the code of a dtype");
    }
    long[] shape = new long[Byte.toUnsignedInt(prefix.get())];
    if (shape.length > Native.TSR_MAX_RANK) {
      throw damaged("its rank, " + shape.length + ", is over " + Native.TSR_MAX_RANK);
    }
    take(shape.length * Long.BYTES).asLongBuffer().get(shape);
    return new Header(DType.withCode(code), shape);
  }

  /** A stream cannot say how long it is, so memory is taken only as elements really arrive. */
  private Tensor elements(DType dtype, long... shape) throws IOException {
    long size = sizeOf(dtype, shape);
    Tensor arrived = null;
    long done = 0;
    do {
      long room = size;
      while (room * dtype.byteSize() > TRUSTED_BYTES && room / GROWTH > done) {
        room /= GROWTH;
      }
      Tensor larger = room == size ? Tensor.empty(dtype, shape) : Tensor.empty(dtype, room);
      if (arrived != null) {
        moveToStart(arrived, larger);
      }
      fill(larger, done);
      arrived = larger;
      done = room;
    } while (done < size);
    return arrived;
  }

  /** An empty tensor's other lengths must not overflow either, since its strides multiply them. */
  private static long sizeOf(DType dtype, long[] shape) {
    long bytes = dtype.byteSize();
    for (long length : shape) {
      if (length < 0 || length > Long.MAX_VALUE / bytes) {
        throw damaged("no " + dtype + " tensor has the shape " + Arrays.toString(shape));
      }
      bytes *= Math.max(length, 1);
    }
    return Arrays.stream(shape).reduce(1, (a, b) -> a * b);
  }

  private static void moveToStart(Tensor part, Tensor whole) {
    try (part;
        Tensor flat = whole.reshapeView(-1);
        Tensor start = flat.slice(0, 0, part.size())) {
      part.copyInto(start);
    }
  }

  private void fill(Tensor x, long from) throws IOException {
    int width = x.dtype().byteSize();
    int perChunk = HostArrays.CHUNK_BYTES / width;
    byte[] chunk = new byte[(int) Math.min(perChunk, x.size()) * width];
    try (Handle target = x.use()) {
      for (long first = from; first < x.size(); first += perChunk) {
        int bytes = (int) Math.min(perChunk, x.size() - first) * width;
        take(chunk, bytes);
        Call.check(
            Native.tsr_write_elements(
                HostArrays.CALLING_THREAD, chunk, 0, bytes, first, target.address));
      }
    }
  }

  private void endSection(String name) throws IOException {
    int computed = (int) checksum.getValue();
    if (take(Integer.BYTES).getInt() != computed) {
      throw damaged("the checksum of its " + name + " does not match");
    }
    checksum.reset();
  }

  private ByteBuffer take(int count) throws IOException {
    byte[] bytes = new byte[count];
    take(bytes, count);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Not an EOFException, which readers of a sequence of objects take for its ordinary end. */
  private void take(byte[] bytes, int count) throws IOException {
    if (input.readNBytes(bytes, 0, count) < count) {
      throw damaged("it ends early");
    }
    checksum.update(bytes, 0, count);
  }

  private static TensorException damaged(String cause) {
    return new TensorException.BadFormat("cannot read a stored tensor: " + cause);
  }
}
