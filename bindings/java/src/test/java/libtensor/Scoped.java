package libtensor;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Runs each test in a scope. */
abstract class Scoped {
  private Scope scope;

  @BeforeEach
  void openScope() {
    scope = Scope.open();
  }

  @AfterEach
  void closeScope() {
    scope.close();
  }

  static Tensor vector(double... values) {
    return Tensor.of(values);
  }

  /** A float64 matrix of two rows. */
  static Tensor matrix(double... values) {
    return Tensor.of(values, 2, values.length / 2);
  }

  static Tensor integers(long... values) {
    return Tensor.of(values);
  }

  static void assertNear(Tensor x, double... expected) {
    assertArrayEquals(expected, x.toDoubleArray(), 1e-12);
  }

  static void assertHolds(Tensor x, double... expected) {
    assertArrayEquals(expected, x.toDoubleArray());
  }
}
