package libtensor.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Times each call from Java and from C, in alternating processes, and prints the medians. */
final class Report {
  private static final int ROUNDS = 11;
  private static final TimeValue ITERATION = TimeValue.milliseconds(200);

  private Report() {}

  /** Takes the path of bench_calls. */
  public static void main(String[] arguments) throws IOException, RunnerException {
    for (String size : List.of("16", "1048576")) {
      double[] fromJava = new double[ROUNDS];
      double[] fromC = new double[ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        fromJava[round] = timeJava(size);
        fromC[round] = timeC(arguments[0], size);
      }
      double java = median(fromJava);
      double c = median(fromC);
      System.out.printf(
          Locale.ROOT,
          "add_into/%s: Java %.1f ns, C %.1f ns, difference %+.1f ns, ratio %.3f%n",
          size,
          java,
          c,
          java - c,
          java / c);
    }
  }

  private static double timeJava(String size) throws RunnerException {
    var options =
        new OptionsBuilder()
            .include(Calls.class.getName())
            .param("size", size)
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(3)
            .warmupTime(ITERATION)
            .measurementIterations(3)
            .measurementTime(ITERATION)
            .verbosity(VerboseMode.SILENT)
            .shouldFailOnError(true);
    return new Runner(options.build()).runSingle().getPrimaryResult().getScore();
  }

  private static double timeC(String program, String size) throws IOException {
    Process process =
        new ProcessBuilder(
                program, "--benchmark_filter=^add_into/" + size + "$", "--benchmark_format=csv")
            .start();
    String table = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return Double.parseDouble(
        table
            .lines()
            .filter(line -> line.startsWith("\"add_into"))
            .findFirst()
            .orElseThrow()
            .split(",")[2]);
  }

  private static double median(double[] times) {
    return Arrays.stream(times).sorted().toArray()[times.length / 2];
  }
}
