package libtensor;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class LinalgTest extends Scoped {
  @Test
  void productsAndNorms() {
    Tensor a = matrix(1, 2, 3, 4);
    assertHolds(a.matmul(vector(1, 1)), 3, 7);
    assertHolds(a.matmulInto(vector(1, 1), vector(0, 0), MatrixOption.ADJOINT), 4, 6);
    assertThrows(
        TensorException.InvalidArgument.class, () -> a.matmul(a, MatrixOption.UNIT_DIAGONAL));
    assertNear(Linalg.vectorNorm(vector(3, 4)), 5);
    assertNear(Linalg.vectorNorm(a, 1, Axes.of(0)), 4, 6);
    assertNear(Linalg.matrixNorm(a, MatrixNorm.FROBENIUS), Math.sqrt(30));
    assertNear(Linalg.matrixNorm(a, MatrixNorm.ONE), 6);
    assertEquals(7, Linalg.matrixNorm(a, MatrixNorm.INFINITY, true).getDouble(0, 0));
  }

  @Test
  void denseSystemsAreSolvedAndInverted() {
    Tensor a = matrix(1, 2, 3, 4);
    assertNear(Linalg.solve(a, vector(5, 11)), 1, 2);
    assertNear(Linalg.solve(a, vector(7, 10), MatrixOption.ADJOINT), 1, 2);
    assertNear(Linalg.inv(a), -2, 1, 1.5, -0.5);
    assertNear(Linalg.det(a), -2);
    assertNear(Linalg.slogdet(a).sign(), -1);
    assertNear(Linalg.slogdet(a).logabsdet(), Math.log(2));
    assertThrows(TensorException.Singular.class, () -> Linalg.inv(a.mul(0)));
  }

  /** Every call that takes the options, on a batch whose second matrix is singular. */
  private static List<Function<MatrixOption[], Tensor>> singularSolves() {
    Tensor a = Tensor.of(new double[] {2, 0, 0, 2, 1, 1, 1, Math.nextUp(1.0)}, 2, 2, 2);
    Tensor b = Tensor.ones(DType.FLOAT64, 2, 2, 1);
    BandLayout layout = BandLayout.BY_COLUMN;
    Tensor bands = Linalg.bandedFromDense(a, layout, 1, 1);
    Tensor lowerBands = Linalg.bandedFromDense(a, layout, 1, 0);
    Tensor side = matrix(0, 1);
    Tensor main = matrix(2, 2, 1, Math.nextUp(1.0));
    return List.of(
        options -> Linalg.solve(a, b, options),
        options -> Linalg.inv(a, options),
        options -> Linalg.solveBanded(bands, layout, 1, b, options),
        options -> Linalg.solveBandedInto(bands, layout, 1, b, b.copy(), options),
        options -> Linalg.solveTridiagonal(side, main, side, b, options),
        options -> Linalg.solveTridiagonalInto(side, main, side, b, b.copy(), options),
        options -> Linalg.lu(a, options).solve(b),
        options -> Linalg.bandedLu(bands, layout, 1, options).solve(b),
        options -> Linalg.cholesky(a, options).solve(b),
        options -> Linalg.bandedCholesky(lowerBands, layout, options).solve(b));
  }

  @Test
  void aSingularMatrixIsRefusedUnlessAnOptionSaysHowToGoOn() {
    for (Function<MatrixOption[], Tensor> solve : singularSolves()) {
      assertThrows(TensorException.class, () -> solve.apply(new MatrixOption[0]));
      Tensor marked = solve.apply(new MatrixOption[] {MatrixOption.NAN_IF_SINGULAR});
      assertEquals(0.5, marked.getDouble(0, 0, 0), 1e-12);
      assertEquals(Double.NaN, marked.getDouble(1, 0, 0));
      Tensor allowed = solve.apply(new MatrixOption[] {MatrixOption.ALLOW_SINGULAR});
      assertEquals(0.5, allowed.getDouble(0, 0, 0), 1e-12);
      assertTrue(Double.isFinite(allowed.getDouble(1, 0, 0)));
    }
  }

  @Test
  void aRefusedInverseNamesTheMethodThatWasCalled() {
    String message =
        assertThrows(TensorException.Singular.class, () -> Linalg.inv(matrix(1, 2, 3, 6)))
            .getMessage();
    assertEquals("inv", message.split(":")[0]);
  }

  @Test
  void bandedSystemsAgreeInEveryLayout() {
    for (BandLayout layout : BandLayout.values()) {
      Tensor bands = Linalg.bandedFromDense(matrix(1, 2, 3, 4), layout, 1, 1);
      assertHolds(Linalg.bandedToDense(bands, layout, 1), 1, 2, 3, 4);
      assertHolds(Linalg.bandedMatmul(bands, layout, 1, vector(1, 2)), 5, 11);
      assertHolds(
          Linalg.bandedMatmulInto(
              bands, layout, 1, vector(1, 2), vector(0, 0), MatrixOption.ADJOINT),
          7,
          10);
      assertNear(Linalg.solveBanded(bands, layout, 1, vector(5, 11)), 1, 2);
      assertNear(Linalg.solveBandedInto(bands, layout, 1, vector(5, 11), vector(0, 0)), 1, 2);
      assertNear(Linalg.bandedLu(bands, layout, 1).solve(vector(5, 11)), 1, 2);
    }
    assertHolds(Linalg.bandedFromDense(matrix(1, 2, 3, 4), BandLayout.BY_ROW, 1, 0), 1, 4, 0, 3);
  }

  @Test
  void tridiagonalSystemsTakeLowerThenUpper() {
    assertNear(Linalg.solveTridiagonal(vector(3), vector(1, 4), vector(2), vector(5, 11)), 1, 2);
    assertNear(
        Linalg.solveTridiagonalInto(
            vector(3), vector(1, 4), vector(2), vector(7, 10), vector(0, 0), MatrixOption.ADJOINT),
        1,
        2);
  }

  @Test
  void aFactorTellsAllAboutItsMatrixAndItsPartsOutliveIt() {
    Factor lu = Linalg.lu(matrix(1, 2, 2, 2));
    assertEquals("float64 factor of shape [2, 2]", lu.toString());
    assertEquals(2, lu.rank());
    assertNear(lu.solveInto(vector(5, 6), vector(0, 0)), 1, 2);
    assertNear(lu.inv(), -1, 1, 1, -0.5);
    assertNear(lu.det(), -2);
    assertNear(lu.slogdet().logabsdet(), Math.log(2));
    assertEquals(0.125, lu.rcond().toDouble(), 0.05);
    assertHolds(lu.pivots(), 1, 1);
    assertHolds(lu.upper(), 2, 2, 0, 1);
    Tensor lower = lu.lower();
    lu.close();
    assertHolds(lower, 1, 0, 0.5, 1);
  }

  @Test
  void choleskyReadsOneTriangle() {
    assertNear(Linalg.cholesky(matrix(4, 99, 2, 10), MatrixOption.LOWER).lower(), 2, 0, 1, 3);
    assertNear(Linalg.cholesky(matrix(4, 2, 99, 10), MatrixOption.UPPER).lower(), 2, 0, 1, 3);
    assertNear(Linalg.bandedCholesky(matrix(4, 10, 2, 0), BandLayout.BY_COLUMN).det(), 36);
    assertThrows(
        TensorException.NotPositiveDefinite.class, () -> Linalg.cholesky(matrix(1, 2, 2, 1)));
  }

  @Test
  void decompositionsGiveRecordsAndTakeDefaults() {
    Tensor a = matrix(2, 1, 1, 2);
    assertNear(Linalg.eigh(a).values(), 1, 3);
    assertNear(Linalg.eigvalsh(a, -1, 1), 3);
    assertNear(Linalg.svd(a).s(), 3, 1);
    assertNear(Linalg.lstsq(a, vector(3, 3)).solution(), 1, 1);
    assertNear(Linalg.qrFactor(a, MatrixOption.PIVOT).solve(vector(3, 3)), 1, 1);
    assertNear(Linalg.cond(a), 3);
    assertThrows(TensorException.InvalidArgument.class, () -> Linalg.eig(a.div(0)));
  }

  @Test
  void sparseMatricesConvertAndMultiply() {
    SparseTensor a = SparseTensor.fromDense(matrix(0, 1, 2, 3, 0, 0));
    Csr csr = a.toCsr();
    assertHolds(csr.offsets(), 0, 2, 3);
    assertHolds(csr.columns(), 1, 2, 0);
    assertHolds(
        SparseTensor.fromCsr(csr.offsets(), csr.columns(), csr.values(), 3).toDense(),
        0,
        1,
        2,
        3,
        0,
        0);
    assertHolds(a.transpose().coalesce().values(), 3, 1, 2);
    assertArrayEquals(new long[] {3, 2}, a.transpose(1, 0).shape());
    assertHolds(a.withValues(vector(1, 1, 1)).sum(1), 2, 1);
    assertHolds(a.mul(Scalar.of(2)).sum(), 12);
    assertHolds(a.matmul(vector(1, 2, 3)), 8, 3);
    assertHolds(a.matmulInto(vector(1, 2), vector(0, 0, 0), MatrixOption.ADJOINT), 6, 1, 2);
  }
}
