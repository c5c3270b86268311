package libtensor;

import static libtensor.DType.BOOL;
import static libtensor.DType.COMPLEX64;
import static libtensor.DType.FLOAT16;
import static libtensor.DType.FLOAT32;
import static libtensor.DType.FLOAT64;
import static libtensor.DType.INT32;
import static libtensor.DType.INT64;
import static libtensor.DType.INT8;
import static libtensor.DType.UINT64;
import static libtensor.DType.UINT8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DataTest extends Scoped {
  @ParameterizedTest
  @EnumSource(DType.class)
  void everyDtypeGoesInAndOutAcrossChunks(DType dtype) {
    assertEquals(dtype.name().toLowerCase(Locale.ROOT), dtype.toString());
    for (int count : new int[] {0, 3, 70_001}) {
      Tensor source = Rng.seeded(1).integers(0, 2, INT32, count).cast(dtype);
      int length = count * dtype.parts();
      Object array = Array.newInstance(dtype.carrier, length);
      source.read(0, array, 0, length);
      Tensor back = Tensor.of(dtype, array);
      assertEquals(dtype, back.dtype());
      assertEquals(source.asByteBuffer(), back.asByteBuffer());
    }
  }

  @Test
  void wideIntegersStayExact() {
    assertEquals(Long.MAX_VALUE, Tensor.of(new long[] {1}).add(Long.MAX_VALUE - 1).toLong());
    assertEquals(-2, Scalar.ofUnsigned(-1).sub(Tensor.of(UINT64, new long[] {1})).toLong());
  }

  @Test
  void widerTypesReceiveValuesAndNarrowerOnesAreRefused() {
    assertArrayEquals(new int[] {255}, Tensor.of(UINT8, new byte[] {-1}).toIntArray());
    assertArrayEquals(new float[] {1}, Tensor.of(FLOAT16, new short[] {0x3c00}).toFloatArray());
    assertEquals(new Complex(1, 2), Tensor.of(COMPLEX64, new float[] {1, 2}).toComplex());
    assertThrows(TensorException.UnsupportedDType.class, Tensor.zeros(INT64, 1)::toIntArray);
    assertThrows(TensorException.UnsupportedDType.class, Tensor.zeros(FLOAT32, 1)::toLong);
    assertThrows(TensorException.UnsupportedDType.class, Tensor.zeros(COMPLEX64, 1)::toDouble);
    assertThrows(TensorException.UnsupportedDType.class, Tensor.zeros(COMPLEX64, 1)::toLongArray);
    assertThrows(TensorException.ShapeMismatch.class, vector(1, 2)::toDouble);
  }

  @Test
  void stridedViewsReadInLogicalOrder() {
    Tensor x = Tensor.of(new int[][] {{1, 2, 3}, {4, 5, 6}}).transpose();
    assertArrayEquals(new int[][] {{1, 4}, {2, 5}, {3, 6}}, x.toArray(int[][].class));
    assertHolds(x.slice(0, Long.MAX_VALUE, Long.MIN_VALUE, -2), 3, 6, 1, 4);
    assertArrayEquals(new long[] {1, 3}, x.strides());
  }

  @Test
  void raggedAndNullRowsAreRefused() {
    assertThrows(TensorException.ShapeMismatch.class, () -> Tensor.of(new int[][] {{1}, {1, 2}}));
    assertThrows(TensorException.ShapeMismatch.class, () -> Tensor.of(new int[][][] {{}, {{1}}}));
    assertThrows(TensorException.InvalidArgument.class, () -> Tensor.of(new int[][] {{1}, null}));
    assertThrows(TensorException.InvalidArgument.class, () -> Tensor.of(new int[][] {null}));
    assertThrows(TensorException.UnsupportedDType.class, () -> Tensor.of(new String[] {"1"}));
    assertArrayEquals(new long[] {0, 0}, Tensor.of(new int[0][]).shape());
  }

  @Test
  void copiesOutsideAnArrayOrTensorAreRefused() {
    Tensor x = Tensor.zeros(FLOAT32, 4);
    assertThrows(IndexOutOfBoundsException.class, () -> x.read(0, new float[4], 1, 4));
    assertThrows(TensorException.OutOfRange.class, () -> x.write(1, new float[4], 0, 4));
    assertThrows(TensorException.UnsupportedDType.class, () -> x.read(0, new byte[4], 0, 4));
    assertThrows(TensorException.class, () -> Tensor.of(new float[100_000], 100_001));
    assertThrows(TensorException.class, () -> Tensor.zeros(FLOAT32, new long[1000]));
  }

  @Test
  void tensorsPastTwoToThe31ElementsAreReachedInParts() {
    long size = (1L << 31) + 8;
    Tensor x = Tensor.empty(INT8, size);
    x.write(size - 2, new byte[] {7, 8, 9}, 1, 2);
    assertEquals(size, x.size());
    assertEquals(9, x.select(0, size - 1).toLong());
    assertThrows(TensorException.LimitExceeded.class, x::toByteArray);
    assertThrows(TensorException.LimitExceeded.class, x::asByteBuffer);
  }

  @Test
  void wrappingHonoursPositionLimitOrderAndReadOnly() {
    ByteBuffer bytes = ByteBuffer.allocateDirect(32);
    assertThrows(TensorException.InvalidArgument.class, () -> Tensor.wrap(bytes, FLOAT64));
    DoubleBuffer doubles = bytes.order(ByteOrder.nativeOrder()).asDoubleBuffer();
    doubles.put(new double[] {1, 2, 3, 4}).position(1).limit(3);
    Tensor x = Tensor.wrap(doubles);
    x.negativeInto(x);
    assertHolds(Tensor.wrap(bytes, FLOAT64), 1, -2, -3, 4);
    assertHolds(
        Tensor.wrap(bytes.position(8), FLOAT64, new long[] {2}, new long[] {-2}, 16), 4, -2);
    assertThrows(TensorException.class, () -> Tensor.wrap(doubles, 3));
    assertThrows(
        TensorException.class, () -> Tensor.wrap(bytes, FLOAT64, new long[] {2}, new long[0], 0));
    Tensor frozen = Tensor.wrap(doubles.asReadOnlyBuffer());
    assertThrows(TensorException.NotWritable.class, () -> x.copyInto(frozen));
    assertTrue(frozen.asByteBuffer().isReadOnly());
    assertThrows(TensorException.InvalidArgument.class, () -> Tensor.wrap(FloatBuffer.allocate(1)));
  }

  @Test
  void anyNonZeroByteReadsAsTrue() {
    Tensor x = Tensor.wrap(ByteBuffer.allocateDirect(2).put(1, (byte) 2), BOOL);
    assertArrayEquals(new boolean[] {false, true}, x.toBooleanArray());
  }

  @Test
  void pathsAndMessagesAreRealUtf8(@TempDir Path folder) throws IOException {
    String path = folder + "/é😀.npy";
    assertTrue(
        assertThrows(TensorException.IoFailed.class, () -> Npy.load(path))
            .getMessage()
            .contains("é😀"));
    Npy.save(path, vector(1, 2));
    assertHolds(Npy.load(path), 1, 2);
    try (Stream<Path> files = Files.list(folder)) {
      assertTrue(
          files.findAny().orElseThrow().toUri().toASCIIString().endsWith("%C3%A9%F0%9F%98%80.npy"));
    }
    assertThrows(TensorException.InvalidArgument.class, () -> Npy.load(path + "\0x"));
    assertThrows(TensorException.InvalidArgument.class, () -> Npy.load(path + (char) 0xd800));
    Path text = Files.writeString(folder.resolve("text"), "this is not an array");
    assertThrows(TensorException.BadFormat.class, () -> Npy.load(text));
  }

  @Test
  void anElementThatDoesNotFitIsRefused() {
    for (DType dtype : new DType[] {FLOAT16, DType.BFLOAT16, FLOAT32, FLOAT64, COMPLEX64}) {
      Tensor x = vector(-3, 2.5, Double.NaN, 0x1p63, -1e30).cast(dtype);
      assertEquals(-3, x.getLong(0));
      assertEquals(2.5, x.getDouble(1));
      for (long index : new long[] {1, 2, 3, 4}) {
        assertThrows(TensorException.OutOfRange.class, () -> x.getLong(index));
      }
      assertThrows(TensorException.UnsupportedDType.class, x::toLongArray);
    }
    assertEquals(Long.MIN_VALUE, vector(-0x1p63).getLong(0));
    Tensor complex = Tensor.of(COMPLEX64, new float[] {1, 2});
    assertThrows(TensorException.OutOfRange.class, () -> complex.getDouble(0));
    assertThrows(TensorException.OutOfRange.class, () -> complex.getLong(0));
  }

  @Test
  void aNumberThatDoesNotFitIsNeverWritten() {
    Tensor x = Tensor.zeros(INT8, 1);
    Tensor first = integers(0);
    for (Scalar value : List.of(Scalar.of(300), Scalar.ofUnsigned(-1), Scalar.of(Double.NaN))) {
      assertThrows(TensorException.class, () -> x.set(value, 0));
      assertThrows(TensorException.class, () -> x.fill(value));
      assertThrows(TensorException.class, () -> Tensor.full(value, INT8, 1));
      assertThrows(TensorException.class, () -> x.padWith(value, 1));
      assertThrows(TensorException.class, () -> x.scatter(first, value, 0));
      assertThrows(TensorException.class, () -> x.scatterAdd(first, value, 0));
      assertThrows(TensorException.class, () -> x.putAlongAxis(first, value, 0));
      assertThrows(TensorException.class, () -> x.maskAssign(x.less(1), value));
    }
    assertHolds(x, 0);
  }

  @Test
  @SuppressWarnings("try")
  void borrowedBytesEndWithTheirFunctionAndThenClosingFrees() {
    try (Context uncached = Context.builder().cacheMebibytes(0).build();
        Scope scope = Scope.open(uncached)) {
      Tensor x = Tensor.zeros(FLOAT64, 1 << 24);
      DoubleBuffer view = x.withBytes(bytes -> bytes.asDoubleBuffer().put(1, 5));
      Tensor wrapper = x.withBytes(bytes -> Tensor.wrap(bytes.asDoubleBuffer()));
      assertEquals(5, x.getDouble(1));
      long held = Library.bytesHeld();
      x.close();
      assertTrue(held - Library.bytesHeld() >= 8 << 24);
      assertThrows(IllegalStateException.class, () -> view.get(1));
      assertThrows(IllegalStateException.class, wrapper::sum);
    }
  }

  @Test
  void borrowedBytesOutliveAnEarlyCloseAndEndOnAFailure() {
    Tensor x = Tensor.full(7, INT8, 100 << 20);
    ByteBuffer[] escaped = new ByteBuffer[1];
    BytesFunction<Void, IOException> failing =
        bytes -> {
          escaped[0] = bytes;
          x.close();
          throw new IOException("read " + bytes.get(5));
        };
    assertEquals(
        "read 7", assertThrows(IOException.class, () -> x.withBytes(failing)).getMessage());
    assertThrows(IllegalStateException.class, escaped[0]::get);
    assertEquals(0, Tensor.zeros(INT8, 0).withBytes(ByteBuffer::remaining));
    assertTrue(vector(1).slidingWindowView(0, 1).withBytes(ByteBuffer::isReadOnly));
    assertThrows(
        TensorException.InvalidArgument.class, () -> vector(1, 2).flip().withBytes(bytes -> 0));
  }
}
