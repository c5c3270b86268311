package libtensor;

import static libtensor.DType.BOOL;
import static libtensor.DType.FLOAT32;
import static libtensor.DType.INT16;
import static libtensor.DType.INT64;
import static libtensor.DType.INT8;
import static libtensor.DType.UINT8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ElementwiseTest extends Scoped {
  @ParameterizedTest
  @CsvSource({
    "negative, 2, -2",
    "positive, -2, -2",
    "abs, -2, 2",
    "sign, -2, -1",
    "square, 3, 9",
    "sqrt, 9, 3",
    "reciprocal, 4, 0.25",
    "conj, 2, 2",
    "angle, -1, 3.1415926535898",
    "ceil, 1.2, 2",
    "floor, -1.2, -2",
    "trunc, -1.7, -1",
    "round, 1.5, 2",
    "sigmoid, 0.5, 0.6224593312019",
    "acosh, 2, 1.3169578969248",
    "exp, 0.5, 1.6487212707001",
    "expm1, 0.5, 0.6487212707001",
    "log, 0.5, -0.6931471805599",
    "log1p, 0.5, 0.4054651081082",
    "log2, 0.5, -1.0",
    "log10, 0.5, -0.301029995664",
    "sin, 0.5, 0.4794255386042",
    "cos, 0.5, 0.8775825618904",
    "tan, 0.5, 0.5463024898438",
    "asin, 0.5, 0.5235987755983",
    "acos, 0.5, 1.0471975511966",
    "atan, 0.5, 0.4636476090008",
    "sinh, 0.5, 0.5210953054937",
    "cosh, 0.5, 1.1276259652064",
    "tanh, 0.5, 0.46211715726",
    "asinh, 0.5, 0.4812118250596",
    "atanh, 0.5, 0.5493061443341",
    "erf, 0.5, 0.520499877813"
  })
  void eachUnaryMethodComputesItsFunction(String name, double input, double expected)
      throws Exception {
    Tensor x = vector(input);
    assertNear((Tensor) Tensor.class.getMethod(name).invoke(x), expected);
    Tensor.class.getMethod(name + "Into", Tensor.class).invoke(x, x);
    assertNear(x, expected);
  }

  @ParameterizedTest
  @CsvSource({
    "add, -7, 2, -5",
    "sub, -7, 2, -9",
    "mul, -7, 2, -14",
    "div, -7, 2, -3.5",
    "floorDivide, -7, 2, -4",
    "remainder, -7, 2, 1",
    "pow, -7, 2, 49",
    "maximum, -7, 2, 2",
    "minimum, -7, 2, -7",
    "atan2, -7, 2, -1.2924966677898",
    "hypot, 3, 4, 5",
    "logaddexp, 1, 2, 2.3132616875182",
    "copysign, -7, 2, 7",
    "nextafter, 9007199254740992, 18014398509481984, 9007199254740994",
    "bitwiseAnd, 6, 3, 2",
    "bitwiseOr, 6, 3, 7",
    "bitwiseXor, 6, 3, 5",
    "bitwiseLeftShift, 6, 2, 24",
    "bitwiseRightShift, 12, 2, 3"
  })
  void eachBinaryMethodTakesTensorsAndNumbers(String name, long a, long b, double expected)
      throws Exception {
    Method method = Operand.class.getMethod(name, Operand.class);
    Method into = Operand.class.getMethod(name + "Into", Operand.class, Tensor.class);
    for (Operand left : List.of(Scalar.of(a).toTensor(), Scalar.of(a))) {
      for (Operand right : List.of(Scalar.of(b).toTensor(), Scalar.of(b))) {
        assertNear((Tensor) method.invoke(left, right), expected);
        assertNear((Tensor) into.invoke(left, right, Tensor.zeros(DType.FLOAT64)), expected);
      }
      assertNear((Tensor) Operand.class.getMethod(name, long.class).invoke(left, b), expected);
    }
  }

  @Test
  void predicatesTellSpecialValuesApart() {
    Tensor x = vector(-0.0, Double.POSITIVE_INFINITY, Double.NaN);
    assertHolds(x.isFinite(), 1, 0, 0);
    assertHolds(x.isInf(), 0, 1, 0);
    assertHolds(x.isNaN(), 0, 0, 1);
    assertHolds(x.abs().negative().slice(0, 0, 2).signbit(), 1, 1);
    assertHolds(x.logicalNot(), 1, 0, 0);
    assertHolds(integers(5).bitwiseInvert(), -6);
  }

  @Test
  void comparisonsAndLogicGiveTruthValues() {
    Tensor x = vector(1, 2, 3);
    assertEquals(BOOL, x.equal(x).dtype());
    assertHolds(x.equal(2), 0, 1, 0);
    assertHolds(x.notEqual(2), 1, 0, 1);
    assertHolds(x.less(2), 1, 0, 0);
    assertHolds(x.lessEqual(2), 1, 1, 0);
    assertHolds(x.greater(2.0), 0, 0, 1);
    assertHolds(x.greaterEqual(2), 0, 1, 1);
    assertHolds(x.less(3).logicalAnd(x.greater(1)), 0, 1, 0);
    assertHolds(x.less(2).logicalOr(x.less(3)), 1, 1, 0);
    assertHolds(x.less(3).logicalXor(Scalar.of(true)), 0, 0, 1);
    assertHolds(BinaryOp.LESS.apply(Scalar.of(2), x), 0, 0, 1);
    assertThrows(TensorException.UnsupportedDType.class, () -> x.bitwiseAnd(1));
  }

  @Test
  void whereAndClipTakeNumbersThatHaveNoWidth() {
    Tensor x = vector(-1, 2, 5).cast(FLOAT32);
    Tensor positive = x.greater(0);
    assertHolds(Tensor.where(positive, x, 0.5), 0.5, 2, 5);
    assertHolds(Tensor.where(positive, 7, x), -1, 7, 7);
    assertHolds(Tensor.where(positive, 1, 2), 2, 1, 1);
    assertEquals(FLOAT32, Tensor.where(positive, x, 0.5).dtype());
    assertEquals(FLOAT32, x.clip(0.5, 3).dtype());
    assertHolds(x.clip(0, 3), 0, 2, 3);
    assertHolds(x.clip(null, Scalar.of(3)), -1, 2, 3);
    assertHolds(x.clipInto(Scalar.of(0), null, x), 0, 2, 5);
    assertHolds(Tensor.whereInto(positive, x, Scalar.of(9), x), 9, 2, 5);
    assertEquals(INT16, DType.promoteTypes(INT8, UINT8));
  }

  @Test
  void twoNumbersAreBothWithoutWidth() {
    assertHolds(Scalar.of(100).addInto(Scalar.of(1), Tensor.empty(INT8)), 101);
    assertEquals(INT64, Scalar.of(true).add(1).dtype());
  }
}
