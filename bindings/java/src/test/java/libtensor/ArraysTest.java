package libtensor;

import static libtensor.DType.BOOL;
import static libtensor.DType.COMPLEX128;
import static libtensor.DType.FLOAT32;
import static libtensor.DType.FLOAT64;
import static libtensor.DType.INT32;
import static libtensor.DType.INT64;
import static libtensor.DType.INT8;
import static libtensor.DType.UINT64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class ArraysTest extends Scoped {
  @Test
  void creationGivesNumpysValues() {
    assertHolds(Tensor.ones(INT8, 2), 1, 1);
    assertHolds(Tensor.full(2.5, FLOAT32, 2), 2.5, 2.5);
    assertHolds(Tensor.full(vector(1, 2), INT8, 2, 2), 1, 2, 1, 2);
    assertEquals(Long.MAX_VALUE, Tensor.full(Long.MAX_VALUE, INT64).toLong());
    assertHolds(Tensor.arange(3), 0, 1, 2);
    assertHolds(Tensor.arange(1, 2, 0.5, FLOAT32), 1, 1.5);
    assertEquals(
        Long.MAX_VALUE - 1, Tensor.arange(Long.MAX_VALUE - 1, Long.MAX_VALUE, 1, INT64).toLong());
    assertHolds(Tensor.linspace(0, 1, 3, FLOAT64), 0, 0.5, 1);
    assertHolds(Tensor.linspace(0, 1, 2, false, FLOAT64), 0, 0.5);
    assertHolds(Tensor.eye(INT8, 2), 1, 0, 0, 1);
    assertHolds(Tensor.eye(INT8, 2, 3, 1), 0, 1, 0, 0, 0, 1);
  }

  @Test
  void singleElementsAreReadAndWritten() {
    Tensor x = Tensor.zeros(COMPLEX128, 2, 2);
    x.setDouble(1.5, 0, -1);
    x.setComplex(new Complex(2, 3), 1, 0);
    x.setBoolean(true, 1, 1);
    assertEquals(1.5, x.getDouble(0, 1));
    assertEquals(new Complex(2, 3), x.getComplex(-1, 0));
    assertTrue(x.getBoolean(1, 1));
    assertFalse(x.getBoolean(0, 0));
    assertThrows(TensorException.OutOfRange.class, () -> x.getDouble(2, 0));
    Tensor wide = Tensor.zeros(UINT64, 2);
    wide.setLong(Long.MAX_VALUE, 0);
    wide.set(Scalar.ofUnsigned(-1), 1);
    assertEquals(Long.MAX_VALUE, wide.getLong(0));
    assertEquals(-1, wide.getLong(1));
    assertThrows(TensorException.OutOfRange.class, () -> wide.setLong(-1, 0));
  }

  @Test
  void searchingAndStatisticalReductionsTakeAxes() {
    Tensor x = matrix(0, 4, 2, 8);
    assertHolds(x.any(0), 1, 1);
    assertHolds(x.all(0), 0, 1);
    assertHolds(x.countNonzero(), 3);
    assertHolds(x.argmax(), 3);
    assertHolds(x.argmin(1), 0, 0);
    assertHolds(x.argmaxInto(Axes.of(0), integers(9, 9)), 1, 1);
    assertNear(x.var(), 8.75);
    assertNear(x.std(1), 2, 3);
    assertNear(x.var(Axes.of(0), 1), 2, 8);
    assertEquals(2, x.std(Axes.all().keepDims()).rank());
  }

  @Test
  void runningTotalsDifferencesAndCounts() {
    Tensor x = integers(1, 3, 3);
    assertHolds(x.cumulativeSum(0), 1, 4, 7);
    assertHolds(x.cumulativeSum(0, true), 0, 1, 4, 7);
    assertHolds(x.cumulativeProd(0), 1, 3, 9);
    assertHolds(x.cumulativeProd(0, true), 1, 1, 3, 9);
    assertHolds(x.diff(), 2, 0);
    assertHolds(x.diff(2, 0), -2);
    assertHolds(x.bincount(), 0, 1, 0, 2);
    assertHolds(x.bincount(vector(0.5, 1, 2), 5), 0, 0.5, 0, 3, 0);
  }

  @Test
  void flipsAndWindowsAreViewsThatOutliveTheirSource() {
    Tensor x = matrix(1, 2, 3, 4);
    Tensor flipped = x.flip(1);
    Tensor windows = x.reshape(4).slidingWindowView(0, 3);
    x.flip().setDouble(9, 0, 0);
    x.close();
    assertHolds(flipped, 2, 1, 9, 3);
    assertHolds(windows, 1, 2, 3, 2, 3, 9);
    assertFalse(windows.isWritable());
  }

  @Test
  void tensorsAreJoinedAndRearranged() {
    Tensor x = vector(1, 2);
    assertHolds(Tensor.concat(List.of(x, integers(3)), 0), 1, 2, 3);
    assertHolds(Tensor.stack(List.of(x, x), 1), 1, 1, 2, 2);
    assertHolds(Tensor.stack(List.of(x.sum(), Scalar.of(4)), 0), 3, 4);
    assertThrows(TensorException.InvalidArgument.class, () -> Tensor.concat(List.of(), 0));
    assertHolds(vector(1, 2, 3).roll(1, 0), 3, 1, 2);
    assertHolds(x.tile(2), 1, 2, 1, 2);
    assertHolds(x.repeat(2, 0), 1, 1, 2, 2);
    assertHolds(x.repeat(integers(0, 2), 0), 2, 2);
    assertHolds(matrix(1, 2, 3, 4).tril(), 1, 0, 3, 4);
    assertHolds(matrix(1, 2, 3, 4).triu(1), 0, 2, 0, 0);
  }

  @Test
  void eachPadModeMakesItsBorder() {
    Tensor x = vector(1, 2, 3);
    assertHolds(x.pad(1), 0, 1, 2, 3, 0);
    assertHolds(x.padWith(7, 0, 1), 1, 2, 3, 7);
    assertHolds(x.pad(PadMode.EDGE, 2, 0), 1, 1, 1, 2, 3);
    assertHolds(x.pad(PadMode.REFLECT, 2, 0), 3, 2, 1, 2, 3);
    assertHolds(x.pad(PadMode.SYMMETRIC, 2, 0), 2, 1, 1, 2, 3);
    assertHolds(x.pad(PadMode.WRAP, 2, 0), 2, 3, 1, 2, 3);
  }

  @Test
  void indicesMasksAndSlicesReadAndWrite() {
    Tensor x = vector(1, 2, 3);
    assertHolds(x.take(integers(-1, 0), 0), 3, 1);
    assertHolds(x.scatter(integers(1), 0, 0), 1, 0, 3);
    assertHolds(x.nonzero(), 0, 2);
    assertHolds(x.scatterAdd(integers(1, 1), 0.5, 0), 1, 1, 3);
    assertHolds(x.maskSelect(x.less(2)), 1, 1);
    assertHolds(x.maskAssign(x.less(2), 5), 5, 5, 3);
    x.slice(0, 1, 3).fill(8);
    assertHolds(x, 5, 8, 8);
    assertThrows(TensorException.OutOfRange.class, () -> x.take(integers(3), 0));
    Tensor places = integers(1, 0).reshape(2, 1);
    assertHolds(matrix(1, 2, 3, 4).takeAlongAxis(places, 1), 2, 3);
    assertHolds(matrix(1, 2, 3, 4).putAlongAxis(places, 0, 1), 1, 0, 0, 4);
  }

  @Test
  void sortsAndSearchesGoEitherWay() {
    Tensor x = vector(3, 1, 2);
    assertHolds(x.sort(), 1, 2, 3);
    assertHolds(x.sort(0, SortOrder.DESCENDING), 3, 2, 1);
    assertHolds(x.argsort(), 1, 2, 0);
    assertHolds(x.argsort(0, SortOrder.DESCENDING), 0, 2, 1);
    assertHolds(x.topK(2).values(), 3, 2);
    assertHolds(x.topK(2, 0, SortOrder.ASCENDING).indices(), 1, 2);
    assertThrows(TensorException.class, () -> x.topK(4));
    assertHolds(x.sort().searchsorted(2), 1);
    assertHolds(x.sort().searchsorted(x, Side.RIGHT), 3, 1, 2);
  }

  @Test
  void severalResultsComeAsARecordThatClosesThem() {
    Tensor x = vector(5, 5, 1);
    assertHolds(x.unique(), 1, 5);
    assertHolds(x.uniqueCounts().counts(), 1, 2);
    UniqueAll all = x.uniqueAll();
    assertHolds(all.values(), 1, 5);
    assertHolds(all.indices(), 2, 0);
    assertHolds(all.inverseIndices(), 1, 1, 0);
    assertHolds(all.counts(), 1, 2);
    all.close();
    assertTrue(all.values().isClosed() && all.counts().isClosed());
  }

  @Test
  void eachDistributionHasItsMean() {
    Rng rng = Rng.seeded(3);
    long count = 10_000;
    assertEquals(2, rng.exponential(2, FLOAT64, count).mean().toDouble(), 0.1);
    assertEquals(0.2, rng.bernoulli(0.2, BOOL, count).mean().toDouble(), 0.02);
    assertEquals(1.5, rng.categorical(vector(1, 0, 3), INT8, count).mean().toDouble(), 0.05);
    Tensor gamma = rng.gamma(4, 0.5, FLOAT64, count);
    assertEquals(2, gamma.mean().toDouble(), 0.05);
    assertEquals(1, gamma.var().toDouble(), 0.1);
    assertEquals(0.25, rng.beta(1, 3, FLOAT64, count).mean().toDouble(), 0.01);
    assertEquals(3, rng.poisson(3, INT32, count).mean().toDouble(), 0.1);
    assertEquals(2, rng.binomial(10, 0.2, INT32, count).mean().toDouble(), 0.1);
    assertHolds(rng.permutation(INT32, 4).sort(), 0, 1, 2, 3);
    assertThrows(TensorException.InvalidArgument.class, () -> rng.bernoulli(2, BOOL, 1));
  }

  @Test
  void fourierTransformsScaleAsAsked() {
    Tensor x = vector(1, 2, 3, 4);
    assertNear(Fft.fft(x), 10, 0, -2, 2, -2, 0, -2, -2);
    assertNear(Fft.ifft(Fft.fft(x)).real(), 1, 2, 3, 4);
    assertNear(Fft.rfft(x, 2, 0), 3, 0, -1, 0);
    assertNear(Fft.irfftInto(Fft.rfft(x), x.mul(0)), 1, 2, 3, 4);
    assertEquals(5, Fft.rfft(x, Fft.DEFAULT_LENGTH, 0, FftNorm.ORTHO).getDouble(0), 1e-12);
    assertEquals(
        2.5,
        Fft.fftInto(x, 4, 0, FftNorm.FORWARD, Tensor.empty(COMPLEX128, 4)).getDouble(0),
        1e-12);
  }
}
