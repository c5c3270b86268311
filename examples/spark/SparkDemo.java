import static libtensor.BandLayout.BY_ROW;
import static libtensor.DType.FLOAT64;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import libtensor.Linalg;
import libtensor.Program;
import libtensor.Scope;
import libtensor.Tensor;
import libtensor.spark.Split;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Prices a European call and solves banded systems, on whichever master spark-submit names. */
@SuppressWarnings("try") // a scope does its work without being mentioned
public final class SparkDemo {
  /** Spot and strike are 100, the rate 5% and the volatility 20%, over one year. */
  private static final String PAYOFF = "maximum(100 * exp(0.2 * z - 0.02) - 100 * exp(-0.05), 0)";

  private static final double BLACK_SCHOLES = 10.450583572185565;
  private static final int UNKNOWNS = 256;

  private SparkDemo() {}

  /** Takes [PATHS [SYSTEMS]], and fails if a check does. */
  public static void main(String[] arguments) {
    if (!String.join(" ", arguments).matches("([1-9]\\d{3,17}( [1-9]\\d{0,14})?)?")) {
      System.err.println("error: give [PATHS [SYSTEMS]] in digits: at least 1000 and 1");
      System.exit(1);
    }
    long paths = arguments.length > 0 ? Long.parseLong(arguments[0]) : 1_000_000_000;
    long systems = arguments.length > 1 ? Long.parseLong(arguments[1]) : 100_000;
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("libtensor"));
        Scope scope = Scope.open()) {
      print(
          "Spark %s on %s, %d cores", spark.version(), spark.master(), spark.defaultParallelism());
      if (!price(spark, paths) | !solve(spark, systems)) {
        throw new IllegalStateException("a check failed");
      }
    }
  }

  private static boolean price(JavaSparkContext spark, long paths) {
    long start = System.nanoTime();
    double[] means =
        Split.of(spark, paths)
            .random(42, (rng, shape) -> rng.normal(FLOAT64, shape))
            .map(z -> Program.evaluate(PAYOFF, Map.of("z", z)))
            .map(
                x ->
                    Tensor.stack(
                        List.of(x.sum(), Program.evaluate("sum(x * x)", Map.of("x", x))), 0))
            .reduce(Tensor::add)
            .div(paths)
            .toDoubleArray();
    double error = Math.sqrt((means[1] - means[0] * means[0]) / (paths - 1));
    print("1. a call, by %d paths: price %s, standard error %.2g", paths, means[0], error);
    return verdict(Math.abs(means[0] - BLACK_SCHOLES) < 4 * error, start);
  }

  /** Each row of the dataset is one system: five bands, and then a right-hand side. */
  private static boolean solve(JavaSparkContext spark, long systems) {
    long start = System.nanoTime();
    Tensor dominant = Tensor.of(new double[] {0, 0, 6, 0, 0}, 5, 1);
    double residual =
        Split.of(spark, systems, 6, UNKNOWNS)
            .random(42, (rng, shape) -> rng.uniform(-1, 1, FLOAT64, shape))
            .map(
                block -> {
                  Tensor bands = block.slice(1, 0, 5).add(dominant);
                  Tensor rhs = block.select(1, 5).expandDims(-1);
                  Tensor x = Linalg.solveBanded(bands, BY_ROW, 2, rhs);
                  return Linalg.bandedMatmul(bands, BY_ROW, 2, x).sub(rhs).abs().max();
                })
            .reduce(Tensor::maximum)
            .toDouble();
    print(
        "2. %d banded systems of %d unknowns: largest residual %.2g", systems, UNKNOWNS, residual);
    return verdict(residual < 1e-14, start);
  }

  private static boolean verdict(boolean passed, long start) {
    print(
        "    check: %s, time: %.1f s", passed ? "ok" : "FAILED", (System.nanoTime() - start) / 1e9);
    return passed;
  }

  private static void print(String format, Object... arguments) {
    System.out.println(String.format(Locale.ROOT, format, arguments));
  }
}
