package libtensor;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

@SuppressWarnings("try")
class StoredFormatTest extends Scoped {
  private static final HexFormat HEX = HexFormat.of();

  // These follow docs/formats/stored-format.md, and were not written by the library.
  private static final String DENSE =
      "544e535201000302020000000000000001000000000000003daf8cb2" + "0100feffda0e1e88";
  private static final String SPARSE =
      "544e535201010c0203000000000000000000000000010000010000000000000008bea990"
          + "020000000000000005000000000000000000c03fdc74d04c";
  private static final String SERIAL =
      "aced0005737200146c696274656e736f722e53657269616c466f726d00000000000000010300007870772500"
          + DENSE
          + "78";

  private static byte[] bytesOf(Tensor x) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    x.writeTo(bytes);
    return bytes.toByteArray();
  }

  private static InputStream input(byte[] bytes) {
    return new ByteArrayInputStream(bytes);
  }

  private static byte[] serialise(Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
      output.writeObject(object);
    }
    return bytes.toByteArray();
  }

  private static Object deserialise(byte[] bytes) throws Exception {
    return new ObjectInputStream(input(bytes)).readObject();
  }

  /** A header with a right checksum, and then so many zeros. */
  private static InputStream forged(int kind, DType dtype, int zeros, long... lengths) {
    ByteBuffer bytes = ByteBuffer.allocate(12 + 8 * lengths.length + zeros);
    bytes.order(ByteOrder.LITTLE_ENDIAN).put(HEX.parseHex("544e535201")).put((byte) kind);
    bytes.put((byte) dtype.code).put((byte) (lengths.length - kind));
    Arrays.stream(lengths).forEach(bytes::putLong);
    CRC32C checksum = new CRC32C();
    checksum.update(bytes.array(), 0, bytes.position());
    return input(bytes.putInt((int) checksum.getValue()).array());
  }

  private static void assertRefused(String cause, Executable reading) {
    String message = assertThrows(TensorException.BadFormat.class, reading).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void theBytesNeverChange() throws Exception {
    Tensor dense = Tensor.of(new short[] {1, -2}, 2, 1);
    assertEquals(DENSE, HEX.formatHex(bytesOf(dense)));
    assertEquals(SERIAL, HEX.formatHex(serialise(dense)));
    InputStream both = input(HEX.parseHex(DENSE + SPARSE + "7f"));
    assertEquals(dense.toString(), Tensor.readFrom(both).toString());
    SparseTensor sparse = SparseTensor.readFrom(both);
    assertEquals(0x7f, both.read());
    assertArrayEquals(new long[] {3, 1L << 40}, sparse.shape());
    assertHolds(sparse.indices(), 2, 5);
    assertArrayEquals(new float[] {1.5f}, sparse.values().toFloatArray());
    ByteArrayOutputStream again = new ByteArrayOutputStream();
    sparse.writeTo(again);
    assertEquals(SPARSE, HEX.formatHex(again.toByteArray()));
  }

  @Test
  void everyDtypeAndViewComesBackAsARowMajorCopy() throws Exception {
    Tensor numbers = Rng.seeded(1).normal(0, 50, DType.FLOAT64, 70, 130, 2);
    for (DType dtype : DType.values()) {
      Tensor x = numbers.viewAsComplex().cast(dtype);
      Tensor element = x.select(0, 1).select(0, 1);
      for (Tensor view :
          List.of(x, x.transpose().flip(), element, element.broadcastTo(3, 2), x.slice(1, 0, 0))) {
        try (Tensor back = (Tensor) deserialise(serialise(view))) {
          assertEquals(dtype, back.dtype());
          assertArrayEquals(view.shape(), back.shape());
          assertTrue(back.isContiguous() && back.isWritable());
          assertEquals(view.copy().asByteBuffer(), back.asByteBuffer());
        }
      }
    }
  }

  @Test
  void truthIsWrittenAsOne() throws Exception {
    Tensor seven = Tensor.wrap(ByteBuffer.allocateDirect(1).put(0, (byte) 7), DType.BOOL);
    assertArrayEquals(bytesOf(Tensor.of(new boolean[] {true})), bytesOf(seven));
  }

  @Test
  void sparseEntriesKeepTheirOrderAndRepeats() throws Exception {
    Tensor at = Tensor.of(new long[][] {{2}, {0}, {2}});
    for (SparseTensor x :
        List.of(
            SparseTensor.fromCoo(at, vector(1, 0, 3), 4),
            SparseTensor.fromDense(Tensor.zeros(DType.INT8, 2, 3)),
            SparseTensor.fromDense(Scalar.of(5).toTensor()))) {
      try (SparseTensor back = (SparseTensor) deserialise(serialise(x))) {
        assertEquals(x.toString(), back.toString());
        assertHolds(back.indices(), x.indices().toDoubleArray());
        assertHolds(back.values(), x.values().toDoubleArray());
      }
    }
  }

  @Test
  void aScopeClosesWhatIsReadButNotWhatIsDeserialised() throws Exception {
    Tensor x = vector(1);
    Tensor read;
    Tensor[] twice;
    try (Scope scope = Scope.open()) {
      read = Tensor.readFrom(input(bytesOf(x)));
      twice = (Tensor[]) deserialise(serialise(new Tensor[] {x, x}));
    }
    assertTrue(read.isClosed());
    assertFalse(twice[0].isClosed());
    assertSame(twice[0], twice[1]);
    twice[0].close();
    assertThrows(IllegalStateException.class, () -> serialise(read));
  }

  @Test
  void anyFlippedBitOrEarlyEndIsRefused() {
    for (String hex : List.of(DENSE, SPARSE)) {
      byte[] good = HEX.parseHex(hex);
      for (int bit = 0; bit < 8 * good.length; bit++) {
        byte[] flipped = good.clone();
        flipped[bit / 8] ^= (byte) (1 << bit % 8);
        for (byte[] bad : List.of(flipped, Arrays.copyOf(good, bit / 8))) {
          assertRefused("stored tensor", () -> Tensor.readFrom(input(bad)));
          assertRefused("stored tensor", () -> SparseTensor.readFrom(input(bad)));
        }
      }
    }
    byte[] later = HEX.parseHex(SERIAL.replace("544e535201", "544e535202"));
    Exception e = assertThrows(InvalidObjectException.class, () -> deserialise(later));
    assertTrue(e.getMessage().contains("version 2"), e.getMessage());
  }

  /** Allocating what a header claims would pass the limit, and so give another error. */
  @Test
  void forgedLengthsAreRefusedWithoutAllocatingThem() {
    try (Scope scope = Scope.open(Context.builder().memoryLimit(48 << 20).build())) {
      for (int zeros : new int[] {0, 5 << 20}) {
        assertRefused("early", () -> Tensor.readFrom(forged(0, DType.INT8, zeros, Long.MAX_VALUE)));
        assertRefused("early", () -> Tensor.readFrom(forged(0, DType.INT64, zeros, 1 << 27)));
        assertRefused(
            "early", () -> SparseTensor.readFrom(forged(1, DType.INT8, zeros, 5, 1L << 40)));
      }
      for (long[] shape : new long[][] {{-1}, {-2, -2}, {1L << 61}, {0, 1L << 32, 1L << 32}}) {
        assertRefused("shape", () -> Tensor.readFrom(forged(0, DType.INT32, 4, shape)));
      }
      assertRefused("shape", () -> SparseTensor.readFrom(forged(1, DType.INT8, 4, 5, -1)));
      assertRefused("-5", () -> SparseTensor.readFrom(forged(1, DType.INT8, 4, -5, 0)));
      assertRefused("rank", () -> Tensor.readFrom(forged(0, DType.INT8, 4, new long[33])));
    }
  }

  @Test
  void aTensorThatIsReadInThreeStagesArrivesWhole() throws Exception {
    Tensor x = Tensor.arange(4_500_001).flip();
    assertTrue(Tensor.readFrom(input(bytesOf(x))).equal(x).all().toBoolean());
  }

  @Test
  @Tag("large")
  void aTensorPastTwoGibibytesPassesThroughAPipe() throws Exception {
    Tensor row = Tensor.arange(65_537);
    Tensor large = row.broadcastTo(4097, row.size());
    Pipe pipe = Pipe.open();
    FutureTask<Void> writing =
        new FutureTask<>(
            () -> {
              try (OutputStream output = Channels.newOutputStream(pipe.sink())) {
                large.writeTo(output);
              }
              return null;
            });
    new Thread(writing).start();
    try (InputStream input = Channels.newInputStream(pipe.source())) {
      Tensor back = Tensor.readFrom(input);
      writing.get();
      assertArrayEquals(large.shape(), back.shape());
      assertTrue(Program.evaluate("all(a == b)", Map.of("a", back, "b", row)).toBoolean());
    }
  }
}
