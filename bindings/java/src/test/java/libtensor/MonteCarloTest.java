package libtensor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs examples/java/MonteCarlo.java. */
class MonteCarloTest {
  @TempDir static Path folder;

  private record Estimate(double price, double error) {}

  @BeforeAll
  static void compile() throws Exception {
    Jvms.compileExample(folder, "MonteCarlo");
  }

  private static Process start(String arguments) throws Exception {
    return Jvms.startExample(folder, "MonteCarlo", arguments);
  }

  private static Estimate estimate(String arguments) throws Exception {
    String output = Jvms.outputOf(start(arguments));
    Matcher line = Pattern.compile("price (.+), standard error (.+), \\d+ paths").matcher(output);
    assertTrue(line.matches(), output);
    return new Estimate(Double.parseDouble(line.group(1)), Double.parseDouble(line.group(2)));
  }

  /** The prices and the payoffs' standard deviations are from their closed forms. */
  @Test
  void pricesAgreeWithBlackAndScholes() throws Exception {
    Estimate usual = estimate("");
    assertEquals(14.7194 / Math.sqrt(1e7), usual.error, 1e-5);
    assertEquals(10.450584, usual.price, 2 * usual.error);
    Estimate other = estimate("42 40 0.1 0.2 0.5 1500001");
    assertEquals(4.9637 / Math.sqrt(1500001), other.error, 2e-5);
    assertEquals(4.759422, other.price, 2 * other.error);
    Estimate certain = estimate("100 90 -0.01 0 2 3e6");
    assertEquals(100 - 90 * Math.exp(0.02), certain.price, 1e-7);
    assertEquals(0, certain.error, 1e-14);
  }

  @Test
  void badParametersAreNamed() throws Exception {
    Map<String, String> complaints =
        Map.of(
            "100 100", "SPOT STRIKE",
            "100 1x 0.05 0.2 1", "STRIKE must be a finite number",
            "100 100 0.05 -0.2 1", "VOLATILITY must be at least 0",
            "100 100 0.05 0.2 1 2.5", "PATHS must be a whole number",
            "100 100 0.05 4 1", "VOLATILITY",
            "1e308 100 0.05 0.2 1 100", "overflow");
    for (Map.Entry<String, String> bad : complaints.entrySet()) {
      Process process = start(bad.getKey());
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      assertEquals(1, process.waitFor(), output);
      assertTrue(output.matches("error: .*" + bad.getValue() + ".*\\R"), output);
    }
  }
}
