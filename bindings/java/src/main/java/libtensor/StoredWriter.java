package libtensor;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** Writes one tensor in the stored format of docs/formats/stored-format.md. */
final class StoredWriter {
  private final OutputStream output;
  private final CRC32C checksum = new CRC32C();

  private StoredWriter(OutputStream output) {
    this.output = output;
  }

  static void write(TensorBase x, OutputStream output) throws IOException {
    if (isEvictedAfterClosing(x)) {
      return;
    }
    StoredWriter writer = new StoredWriter(output);
    try (Handle held = x.use()) {
      writer.header(StoredFormat.DENSE, x.dtype(), x.shape());
      writer.endSection();
      writer.elements(x.facts, held);
      writer.endSection();
    }
  }

  static void write(SparseTensor x, OutputStream output) throws IOException {
    if (isEvictedAfterClosing(x)) {
      return;
    }
    StoredWriter writer = new StoredWriter(output);
    try (Tensor indices = x.indices();
        Tensor values = x.values();
        Handle heldIndices = indices.use();
        Handle heldValues = values.use()) {
      writer.header(StoredFormat.SPARSE, x.dtype(), x.shape());
      writer.put(buffer(Long.BYTES).putLong(x.count()));
      writer.endSection();
      writer.elements(indices.facts, heldIndices);
      writer.elements(values.facts, heldValues);
      writer.endSection();
    }
  }

  /** Throwing would fail whichever job needs the room. Writing nothing fails only a later read. */
  private static boolean isEvictedAfterClosing(Resource x) {
    return x.isClosed() && SparkStore.isDropping();
  }

  private void header(byte kind, DType dtype, long[] shape) throws IOException {
    ByteBuffer header = buffer(StoredFormat.PREFIX_BYTES + shape.length * Long.BYTES);
    header.putInt(StoredFormat.MAGIC).put(StoredFormat.VERSION).put(kind);
    header.put((byte) dtype.code).put((byte) shape.length);
    for (long length : shape) {
      header.putLong(length);
    }
    put(header);
  }

  private void elements(Facts facts, Handle x) throws IOException {
    int perChunk = HostArrays.CHUNK_BYTES / facts.dtype().byteSize();
    byte[] chunk = new byte[(int) Math.min(perChunk, facts.size()) * facts.dtype().byteSize()];
    for (long first = 0; first < facts.size(); first += perChunk) {
      int bytes = (int) Math.min(perChunk, facts.size() - first) * facts.dtype().byteSize();
      Call.check(
          Native.tsr_read_elements(HostArrays.CALLING_THREAD, x.address, first, chunk, 0, bytes));
      if (facts.dtype() == DType.BOOL) {
        for (int i = 0; i < bytes; i++) {
          chunk[i] = (byte) (chunk[i] != 0 ? 1 : 0);
        }
      }
      put(chunk, bytes);
    }
  }

  private void endSection() throws IOException {
    put(buffer(Integer.BYTES).putInt((int) checksum.getValue()));
    checksum.reset();
  }

  private void put(ByteBuffer filled) throws IOException {
    put(filled.array(), filled.position());
  }

  private void put(byte[] bytes, int count) throws IOException {
    checksum.update(bytes, 0, count);
    output.write(bytes, 0, count);
  }

  private static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
