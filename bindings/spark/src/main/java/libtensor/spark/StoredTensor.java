package libtensor.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import libtensor.Resource;
import libtensor.SparseTensor;
import libtensor.Tensor;

/**
 * An immutable copy of a tensor on the Java heap, of any size. Put these in RDDs: Spark can
 * measure, evict and spill them, they need no closing, and they serialise by Java and by Kryo with
 * no set-up.
 */
@DefaultSerializer(StoredTensor.KryoSerializer.class)
public final class StoredTensor implements Serializable {
  private static final long serialVersionUID = 1;

  /** Small enough to be an ordinary object to any collector, and to allocate on trust. */
  private static final int PIECE_BYTES = 64 << 10;

  /** The stored format, in pieces because one array holds under 2 GiB. */
  private transient List<byte[]> pieces = new ArrayList<>();

  private StoredTensor() {}

  /** Copies a tensor. */
  public static StoredTensor of(Tensor x) {
    return store(x, Codec.DENSE);
  }

  /** Copies a sparse tensor. */
  public static StoredTensor of(SparseTensor x) {
    return store(x, Codec.SPARSE);
  }

  /** Returns a new copy of the dense tensor that this holds, in the current scope. */
  public Tensor toTensor() {
    return Codec.DENSE.read(bytes());
  }

  /** Returns a new copy of the sparse tensor that this holds, in the current scope. */
  public SparseTensor toSparseTensor() {
    return Codec.SPARSE.read(bytes());
  }

  private static <T extends Resource> StoredTensor store(T x, Codec<T> codec) {
    StoredTensor stored = new StoredTensor();
    codec.write(
        x,
        new OutputStream() {
          @Override
          public void write(int value) {
            stored.pieces.add(new byte[] {(byte) value});
          }

          @Override
          public void write(byte[] bytes, int offset, int count) {
            stored.pieces.add(Arrays.copyOfRange(bytes, offset, offset + count));
          }
        });
    return stored;
  }

  private InputStream bytes() {
    return new SequenceInputStream(
        Collections.enumeration(pieces.stream().map(ByteArrayInputStream::new).toList()));
  }

  private long length() {
    return pieces.stream().mapToLong(piece -> piece.length).sum();
  }

  /** Takes memory only as bytes arrive, whatever the length claims. */
  private void readPieces(InputStream input, long length) throws IOException {
    if (length < 0) {
      throw new InvalidObjectException("a stored tensor cannot be " + length + " bytes long");
    }
    pieces = new ArrayList<>();
    for (long left = length; left > 0; left -= PIECE_BYTES) {
      byte[] piece = new byte[(int) Math.min(left, PIECE_BYTES)];
      if (input.readNBytes(piece, 0, piece.length) < piece.length) {
        throw new InvalidObjectException("a stored tensor of " + length + " bytes ends early");
      }
      pieces.add(piece);
    }
  }

  private void writeObject(ObjectOutputStream output) throws IOException {
    output.defaultWriteObject();
    output.writeLong(length());
    for (byte[] piece : pieces) {
      output.write(piece);
    }
  }

  private void readObject(ObjectInputStream input) throws IOException, ClassNotFoundException {
    input.defaultReadObject();
    readPieces(input, input.readLong());
  }

  /** Kryo finds this by itself. */
  public static final class KryoSerializer extends Serializer<StoredTensor> {
    /** For Kryo. */
    public KryoSerializer() {
      setImmutable(true);
    }

    @Override
    public void write(Kryo kryo, Output output, StoredTensor stored) {
      // Not writeLong, whose byte order depends on spark.kryo.unsafe.
      output.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(stored.length()).array());
      stored.pieces.forEach(output::writeBytes);
    }

    @Override
    public StoredTensor read(Kryo kryo, Input input, Class<StoredTensor> type) {
      StoredTensor stored = new StoredTensor();
      try {
        stored.readPieces(input, ByteBuffer.wrap(input.readBytes(Long.BYTES)).getLong());
      } catch (IOException e) {
        throw new KryoException(e);
      }
      return stored;
    }
  }
}
