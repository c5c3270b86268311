import java.util.Locale;
import java.util.Map;
import libtensor.Context;
import libtensor.DType;
import libtensor.Program;
import libtensor.Rng;
import libtensor.Scope;
import libtensor.Tensor;

/** Prices a European call by Monte Carlo, with the same answer on any number of cores. */
@SuppressWarnings("try") // a scope does its work without being mentioned
final class MonteCarlo {
  /** Paths are drawn this many at a time, so any number of them takes 16 MB. */
  private static final long BATCH = 1 << 20;

  private static final String PAYOFF =
      "maximum(s * exp(v * sqrt(t) * z - v * v * t / 2) - k * exp(-r * t), 0)";

  private MonteCarlo() {}

  /** Takes nothing, or SPOT STRIKE RATE VOLATILITY YEARS [PATHS]. */
  public static void main(String[] given) {
    String[] words = given.length > 0 ? given : new String[] {"100", "100", "0.05", "0.2", "1"};
    require(
        words.length == 5 || words.length == 6, "give SPOT STRIKE RATE VOLATILITY YEARS [PATHS]");
    double spot = number("SPOT", words[0], 0);
    double strike = number("STRIKE", words[1], 0);
    double rate = number("RATE", words[2], Double.NEGATIVE_INFINITY);
    double volatility = number("VOLATILITY", words[3], 0);
    double years = number("YEARS", words[4], 0);
    double paths = words.length > 5 ? number("PATHS", words[5], 2) : 1e7;
    require(paths % 1 == 0 && paths <= 0x1p53, "PATHS must be a whole number up to 2^53");
    // The paths that carry the variance lie this many deviations out, and some must be drawn.
    double spread = 2 * volatility * Math.sqrt(years);
    require(
        spread * spread <= Math.log(paths), "this VOLATILITY over these YEARS needs more PATHS");

    double price = 0;
    double squares = 0;
    try (Context cores = Context.builder().allCores().build();
        Program payoff = Program.compile(PAYOFF, "z", "s", "k", "r", "v", "t");
        Rng rng = Rng.seeded(42)) {
      for (long done = 0; done < paths; done += BATCH) {
        try (Scope scope = Scope.open(cores)) {
          long count = Math.min(BATCH, (long) paths - done);
          Tensor z = rng.normal(DType.FLOAT64, count);
          Tensor values =
              payoff.run(
                  Map.of("z", z, "s", spot, "k", strike, "r", rate, "v", volatility, "t", years));
          // Merging means and variances, unlike summing squares, cancels no digits.
          double shift = values.mean().toDouble() - price;
          price += shift * count / (done + count);
          squares += count * (values.var().toDouble() + shift * shift * done / (done + count));
        }
      }
    }
    double error = Math.sqrt(squares / (paths - 1) / paths);
    require(Double.isFinite(error), "the payoffs overflow float64");
    System.out.printf(
        Locale.ROOT, "price %.8g, standard error %.3g, %.0f paths%n", price, error, paths);
  }

  private static double number(String name, String text, double least) {
    boolean isNumber = text.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
    double value = isNumber ? Double.parseDouble(text) : Double.NaN;
    require(Double.isFinite(value), name + " must be a finite number, not \"" + text + "\"");
    require(value >= least, name + " must be at least " + (long) least + ", not " + text);
    return value;
  }

  private static void require(boolean condition, String complaint) {
    if (!condition) {
      System.err.println("error: " + complaint);
      System.exit(1);
    }
  }
}
