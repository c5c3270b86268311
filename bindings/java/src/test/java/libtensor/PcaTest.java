package libtensor;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs examples/java/Pca.java. */
class PcaTest extends Scoped {
  @TempDir static Path folder;

  // Two components whose scores are (10, -10, 0, 0, 0) and (0, 0, 5, -5, 0), and a constant column.
  private static final double[] TABLE = {6, 8, 7, -6, -8, 7, 4, -3, 7, -4, 3, 7, 0, 0, 7};

  @BeforeAll
  static void compile() throws Exception {
    Jvms.compileExample(folder, "Pca");
  }

  private static Process start(Tensor table, String arguments) throws Exception {
    Npy.save(folder.resolve("table.npy"), table);
    return Jvms.startExample(folder, "Pca", arguments);
  }

  @Test
  void findsKnownComponentsFarFromZero() throws Exception {
    Tensor table = Tensor.of(TABLE, 5, 3).add(1e9).cast(DType.INT32);
    String output = Jvms.outputOf(start(table, "table.npy 2 scores.npy"));
    assertEquals(
        List.of(
            "component 1: deviation 7.07107, 80.00% of the variance, direction 0.600000 0.800000 0.000000",
            "component 2: deviation 3.53553, 20.00% of the variance, direction 0.800000 -0.600000 0.000000"),
        output.replace("-0.000000", "0.000000").lines().toList());
    double[] scores = Npy.load(folder.resolve("scores.npy")).toDoubleArray();
    assertArrayEquals(new double[] {10, 0, -10, 0, 0, 5, 0, -5, 0, 0}, scores, 1e-12);
  }

  @Test
  void takesMoreColumnsThanRows() throws Exception {
    String output = Jvms.outputOf(start(Tensor.of(TABLE, 5, 3).slice(0, 0, 2), "table.npy 1"));
    assertTrue(output.contains("14.1421, 100.00% of the variance, direction 0.600000 0.8"), output);
  }

  @Test
  void badInputIsNamed() throws Exception {
    Tensor table = Tensor.of(TABLE, 5, 3);
    Map<String, Tensor> tables =
        Map.of(
            "has the shape [15]", table.reshape(15),
            "NaN or infinity in row 2", table.sqrt(),
            "is complex", table.cast(DType.COMPLEX64),
            "all the rows are equal", Tensor.full(0.1, DType.FLOAT64, 3, 2));
    for (Map.Entry<String, Tensor> bad : tables.entrySet()) {
      String output = Jvms.failureOf(start(bad.getValue(), "table.npy 1"));
      assertTrue(output.startsWith("error: ") && output.contains(bad.getKey()), output);
    }
    assertTrue(Jvms.failureOf(start(table, "table.npy 4")).contains("must be 1 to 3, not 4"));
    assertTrue(Jvms.failureOf(start(table, "absent.npy 1")).matches("error: .*absent.npy.*\\R?"));
  }
}
