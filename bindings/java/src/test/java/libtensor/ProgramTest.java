package libtensor;

import static libtensor.DType.FLOAT32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProgramTest extends Scoped {
  @Test
  void argumentsGoByNameAndMayBeNumbers() {
    Program program = Program.compile("a - σ * b", "b", "σ", "a");
    assertEquals(List.of("b", "σ", "a"), program.names());
    Tensor x = vector(1, 2).cast(FLOAT32);
    Tensor y = program.run(Map.of("a", 10, "σ", 0.5, "b", x));
    assertHolds(y, 9.5, 9);
    assertEquals(FLOAT32, y.dtype());
    assertSame(y, program.runInto(Map.of("a", x, "σ", true, "b", Scalar.of(3)), y));
    assertHolds(y, -2, -1);
  }

  @Test
  void oneCallCompilesAndRuns() {
    assertHolds(Program.evaluate("sum(x * x, axis=0)", Map.of("x", matrix(1, 2, 3, 4))), 10, 20);
    assertHolds(Program.evaluate("abs(z)", Map.of("z", new Complex(3, 4))), 5);
    assertHolds(Program.evaluate("1 + 2", Map.of()), 3);
    assertEquals((1L << 60) + 1, Program.evaluate("n + 1", Map.of("n", 1L << 60)).toLong());
  }

  @Test
  void severalResultsMayOverwriteTheArguments() {
    Program step = Program.compile("v = v - k * x; x + v, v, sum(x)", "x", "v", "k");
    Tensor x = vector(2, 4);
    Tensor v = vector(0, 1);
    Map<String, ?> state = Map.of("x", x, "v", v, "k", 0.5);
    assertEquals(3, step.resultCount());
    List<Tensor> results = step.runAll(state);
    assertHolds(results.get(0), 1, 3);
    assertHolds(results.get(2), 6);
    assertSame(v, step.runAllInto(state, x, v, results.get(2)).get(1));
    assertHolds(x, 1, 3);
    assertHolds(v, -1, -1);
    assertThrows(TensorException.InvalidArgument.class, () -> step.run(state));
    assertThrows(TensorException.InvalidArgument.class, () -> step.runAllInto(state, x, v));
  }

  @Test
  void mistakesAreNamed() {
    String message =
        assertThrows(TensorException.BadFormat.class, () -> Program.compile("x + spot", "x"))
            .getMessage();
    assertTrue(message.contains("column 5") && message.contains("spot"), message);
    assertThrows(TensorException.InvalidArgument.class, () -> Program.compile("x", "x\0y"));
    Program program = Program.compile("x", "x");
    for (Map<String, ?> arguments :
        List.<Map<String, ?>>of(
            Map.of(), Map.of("y", 1), Map.of("x", 1, "y", 1), Map.of("x", BigDecimal.ONE))) {
      assertThrows(TensorException.InvalidArgument.class, () -> program.run(arguments));
    }
  }

  @Test
  @SuppressWarnings("try")
  void numbersAreReleasedEvenWhenACallFails() {
    Program program = Program.compile("a + b + c", "a", "b", "c");
    Map<String, ?> mismatched = Map.of("a", 1, "b", vector(1, 2), "c", vector(1, 2, 3));
    try (Scope scope = Scope.open(Context.builder().memoryLimit(1 << 18).build())) {
      for (int i = 0; i < 4000; i++) {
        assertThrows(TensorException.ShapeMismatch.class, () -> program.run(mismatched));
      }
    }
  }
}
