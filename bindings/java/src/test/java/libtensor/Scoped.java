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

  static void assertHolds(Tensor x, double... expected) {
    assertArrayEquals(expected, x.toDoubleArray());
  }
}
