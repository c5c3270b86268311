import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One job, done by libtensor, which enters first, and by its peers. The method is bench/cpp's. */
final class Race {
  private static final double TURN_SECONDS = 0.002;
  private static final double LONG_CALL_SECONDS = 0.01;
  private static final double TOLERANCE = 1e-11;
  private static final double STANDARD_ERRORS = 5;

  /** Enough for the optimising compiler to finish with a contender. */
  private static final double WARMING_SECONDS = 0.4;

  /** Keeps the compiler from dropping a call whose result is unused. */
  static Object lastResult;

  private record Contender(String name, Supplier<?> call, Supplier<double[]> answer) {}

  private final List<Contender> field = new ArrayList<>();
  private boolean drawsNormals;

  /** Adds a contender. {@code read} gives the values of what its call returns, by rows. */
  <T> Race enter(String name, Supplier<T> call, Function<T, double[]> read) {
    field.add(new Contender(name, call, () -> read.apply(call.get())));
    return this;
  }

  /** Generators cannot agree on values, so each must give the moments of a standard normal. */
  Race ofNormals() {
    drawsNormals = true;
    return this;
  }

  /** Checks the answers, then prints the times as bench/report/results.py reads them. */
  void run(String work, String name, int rounds) {
    double[] ours = field.get(0).answer().get();
    for (Contender contender : field) {
      double[] answer = contender.answer().get();
      if (!(drawsNormals ? looksNormal(answer) : agree(ours, answer))) {
        throw new IllegalStateException(
            "%s: %s: %s's answer fails the check".formatted(work, name, contender.name()));
      }
    }
    double[] best = field.stream().mapToDouble(each -> warm(each.call())).toArray();
    var order = new ArrayList<>(IntStream.range(0, best.length).boxed().toList());
    var random = new Random(0);
    for (int round = 0; round < rounds; round++) {
      Collections.shuffle(order, random);
      for (int i : order) {
        best[i] = Math.min(best[i], turn(field.get(i).call(), best[i]));
      }
    }
    for (int i = 0; i < best.length; i++) {
      System.out.printf(
          Locale.ROOT, "time\t%s\t%s\t%s\t%.4g%n", work, name, field.get(i).name(), best[i]);
    }
  }

  private static double warm(Supplier<?> call) {
    double best = secondsEach(call, 1);
    long start = System.nanoTime();
    while (System.nanoTime() - start < WARMING_SECONDS * 1e9) {
      best = Math.min(best, turn(call, best));
    }
    return best;
  }

  private static double turn(Supplier<?> call, double expectedSeconds) {
    long repeats = (long) Math.ceil(TURN_SECONDS / expectedSeconds);
    if (expectedSeconds < LONG_CALL_SECONDS) {
      secondsEach(call, repeats + 1);
    }
    return secondsEach(call, repeats);
  }

  private static double secondsEach(Supplier<?> call, long repeats) {
    long start = System.nanoTime();
    for (long i = 0; i < repeats; i++) {
      lastResult = call.get();
    }
    return (System.nanoTime() - start) / 1e9 / repeats;
  }

  private static boolean agree(double[] ours, double[] theirs) {
    double allowed = TOLERANCE * Arrays.stream(ours).map(Math::abs).max().orElseThrow();
    boolean same = ours.length == theirs.length && Double.isFinite(allowed);
    for (int i = 0; same && i < ours.length; i++) {
      same = Math.abs(ours[i] - theirs[i]) <= allowed;
    }
    return same;
  }

  private static boolean looksNormal(double[] values) {
    return hasMoment(values, 1, 0, 1) && hasMoment(values, 2, 1, 2) && hasMoment(values, 4, 3, 96);
  }

  private static boolean hasMoment(double[] values, int power, double expected, double variance) {
    double moment = Arrays.stream(values).map(x -> Math.pow(x, power)).average().orElseThrow();
    return Math.abs(moment - expected) <= STANDARD_ERRORS * Math.sqrt(variance / values.length);
  }
}
