package libtensor;

import static libtensor.DType.COMPLEX64;
import static libtensor.DType.FLOAT32;
import static libtensor.DType.FLOAT64;
import static libtensor.DType.INT8;
import static libtensor.DType.UINT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@SuppressWarnings("try")
class OperationsTest extends Scoped {
  @Test
  void elementwiseOperationsTakeScalarsOnEitherSide() {
    Tensor x = vector(1, 4);
    assertHolds(x.add(x).sub(1).mul(0.5).div(x), 0.5, 0.875);
    assertHolds(x.maximum(2).minimum(3.0), 2, 3);
    assertHolds(x.sqrt().negative().abs(), 1, 2);
    assertHolds(Scalar.of(8).divInto(x, x.copy()), 8, 2);
    assertHolds(Scalar.of(3).sub(1), 2);
    assertHolds(x.mul(Scalar.of(new Complex(0, 1))).conj().imag(), -1, -4);
    assertEquals(FLOAT32, x.cast(FLOAT32).mul(2.0).dtype());
    assertThrows(TensorException.OutOfRange.class, () -> x.cast(INT8).add(300));
  }

  @Test
  void reductionsTakeAllSomeOrNoAxes() {
    Tensor x = vector(1, 2, 3, 4).reshape(2, -1);
    assertHolds(x.prod(), 24);
    assertHolds(x.min(-1), 1, 3);
    assertHolds(x.sum(new int[0]), 1, 2, 3, 4);
    assertHolds(x.meanInto(Axes.of(0).keepDims(), Tensor.empty(FLOAT32, 1, 2)), 2, 3);
  }

  @Test
  void viewsOfHighRankAreDescribed() {
    Tensor x = Tensor.zeros(COMPLEX64, 2, 1, 3, 1).expandDims(0).viewAsReal();
    assertArrayEquals(new long[] {1, 2, 1, 3, 1, 2}, x.shape());
    assertArrayEquals(new long[] {3, 2, 2}, x.squeeze().transpose(1, 0, 2).shape());
    assertThrows(TensorException.class, () -> x.transpose().reshapeView(-1));
  }

  @Test
  void onlyANewResultOwnsItsMemory() {
    Tensor x = Tensor.zeros(COMPLEX64, 2, 3);
    assertEquals(
        List.of(true, true, false, false, false),
        Stream.of(x, x.transpose().reshape(6), x.reshape(6), x.flip(), x.share())
            .map(Tensor::ownsMemory)
            .toList());
  }

  @Test
  void tensorsPrintAsInNumpy() {
    Tensor x = vector(1, 2);
    assertEquals("[1. 2.]", x.toString());
    assertEquals("array([1., 2.])", x.format(PrintOption.REPR));
    x.close();
    assertEquals("closed float64 tensor of shape [2]", x.toString());
  }

  @Test
  void generatorsRepeatAfterSeekingAndKeepTheirBounds() {
    Rng rng = Rng.seeded(7);
    double[] drawn = rng.uniform(2, 3, FLOAT64, 2).toDoubleArray();
    rng.seek(1);
    assertHolds(rng.uniform(2, 3, FLOAT64), drawn[1]);
    assertTrue(rng.truncatedNormal(0, 1, 5, 6, FLOAT32, 99).min().toDouble() >= 5);
    assertEquals(
        -1, rng.integersInto(-1, -1, Tensor.empty(UINT64), BoundsOption.values()).toLong());
  }

  @Test
  void bandedAndDenseSolvesAgree() {
    Tensor matrix = vector(2, 0, 1, 4).reshape(2, 2);
    for (BandLayout layout : BandLayout.values()) {
      Tensor bands = Linalg.diagPart(matrix, -1, 0, layout);
      assertHolds(Linalg.setDiag(matrix.mul(0), bands, -1, 0, layout), 2, 0, 1, 4);
      assertHolds(
          Linalg.bandedTriangularSolveInto(bands, layout, vector(2, 9), vector(0, 0)), 1, 2);
    }
    assertHolds(Linalg.diagPart(matrix, -1, 0, BandLayout.BY_ROW), 2, 4, 0, 1);
    assertHolds(Linalg.triangularSolve(matrix, vector(4, 8), MatrixOption.ADJOINT), 1, 2);
    assertThrows(
        TensorException.Singular.class, () -> Linalg.triangularSolve(matrix.mul(0), vector(1, 1)));
  }

  @Test
  void sparseValuesOutliveTheirTensor() {
    SparseTensor sparse = SparseTensor.fromCoo(Tensor.of(new int[][] {{2}, {0}}), vector(5, 6), 3);
    assertHolds(sparse.mul(vector(1, 2, 3)).toDense(), 6, 0, 15);
    assertHolds(sparse.plusDense(vector(1)), 7, 1, 6);
    assertHolds(sparse.indices(), 2, 0);
    Tensor values = sparse.values();
    sparse.close();
    assertHolds(values, 5, 6);
  }

  @Test
  void nestedScopesUseTheirContext() {
    Context context = Context.builder().threads(2).memoryLimit(1 << 20).cacheMebibytes(0).build();
    try (Scope outer = Scope.open(context);
        Scope inner = Scope.open()) {
      assertEquals(2, Context.current().threads());
      assertThrows(TensorException.OutOfMemory.class, () -> Tensor.zeros(INT8, 2 << 20));
      context.close();
      assertThrows(IllegalStateException.class, () -> Tensor.zeros(INT8, 1));
    }
    assertSame(Context.defaultContext(), Context.current());
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void theJarsOneDnnModuleLoadsOnDemand() {
    Tensor x = Tensor.zeros(FLOAT32, 64, 64);
    Context context = Context.builder().backend(Backend.ONEDNN).build();
    assertEquals(Backend.ONEDNN, context.backendFor(BinaryOp.ADD, x, x));
    assertEquals(Backend.ONEDNN, context.backendForMatmul(x, x));
    Context builtIn = Context.builder().backend(Backend.BUILT_IN).build();
    assertEquals(Backend.BUILT_IN, builtIn.backendFor(BinaryOp.ADD, x, x, x));
    assertEquals(Backend.BUILT_IN, builtIn.backendForMatmul(x, x, x.copy()));
  }

  @Test
  void eachStatusHasItsOwnException() {
    assertEquals(
        Native.TSR_CANCELLED,
        IntStream.rangeClosed(1, Native.TSR_CANCELLED)
            .mapToObj(status -> TensorException.of(status, "").getClass())
            .distinct()
            .count());
  }

  @Test
  void addingIntoATensorAllocatesNothing() {
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    Tensor x = vector(0);
    x.addInto(x, x);
    int calls = 100_000;
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < calls; i++) {
      x.addInto(x, x);
    }
    assertTrue(threads.getCurrentThreadAllocatedBytes() - before < calls);
  }
}
