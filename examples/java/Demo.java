import static libtensor.DType.FLOAT32;
import static libtensor.DType.FLOAT64;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import libtensor.BandLayout;
import libtensor.DType;
import libtensor.Library;
import libtensor.Linalg;
import libtensor.Rng;
import libtensor.Scope;
import libtensor.SparseTensor;
import libtensor.Tensor;

/** The five workloads of libtensor, from Java. Each is checked by a plain loop. */
@SuppressWarnings("try") // a scope does its work without being mentioned
final class Demo {
  private static final int ROWS = 1000;
  private static final int COLUMNS = 1000;

  private final Tensor matrix = normals(FLOAT64, ROWS, COLUMNS, 0);
  private final double[] values = matrix.toDoubleArray();
  private double microseconds;
  private boolean allPassed = true;

  private Demo() {}

  /** Runs the workloads, and fails if a check does. */
  public static void main(String[] arguments) {
    boolean passed;
    try (Scope scope = Scope.open()) {
      print(
          "libtensor %s on %s, from Java %s%n",
          Library.version(), Library.instructionSet(), Runtime.version().feature());
      print("working on seeded normals, as %d x %d float64%n", ROWS, COLUMNS);
      Demo demo = new Demo();
      demo.createAndDraw();
      demo.centreColumns();
      demo.filterColumns();
      demo.weighEntries();
      demo.pairUpElements();
      print("checksum: %016x%n", checksum());
      passed = demo.allPassed;
    }
    System.exit(passed ? 0 : 1);
  }

  private void createAndDraw() {
    Tensor[] made =
        timed(
            () ->
                new Tensor[] {
                  Tensor.of(values, ROWS, COLUMNS), normals(FLOAT64, ROWS, COLUMNS, 1)
                });
    double variance = Arrays.stream(made[1].toDoubleArray()).map(z -> z * z).sum() / values.length;
    print(
        "1. creation and random numbers: a copy, and %d normals of variance %.4f",
        values.length, variance);
    verdict(
        Arrays.equals(made[0].toDoubleArray(), values)
            && Math.abs(variance - 1) <= 6 * Math.sqrt(2.0 / values.length));
  }

  private void centreColumns() {
    double[] centred = timed(() -> matrix.sub(matrix.mean(0))).toDoubleArray();
    double[] means = matrix.mean(0).toDoubleArray();
    boolean passed = true;
    for (int column = 0; column < COLUMNS; column++) {
      double sum = 0;
      double magnitude = 0;
      for (int i = column; i < values.length; i += COLUMNS) {
        sum += values[i];
        magnitude += Math.abs(values[i]);
        passed &= centred[i] == values[i] - means[column];
      }
      passed &= Math.abs(means[column] - sum / ROWS) <= magnitude * Math.ulp(1.0);
    }
    print(
        "2. broadcasting and reducing: each column less its mean, the first being %.6g", means[0]);
    verdict(passed);
  }

  /** The filter 4 y[i] - 2 y[i-1] + y[i-2] = x[i], run down every column, is a banded solve. */
  private void filterColumns() {
    double[] taps = {4, -2, 1};
    Tensor bands = Tensor.of(taps, 3, 1).broadcastTo(3, ROWS);
    double[] y =
        timed(() -> Linalg.bandedTriangularSolve(bands, BandLayout.BY_ROW, matrix)).toDoubleArray();
    boolean passed = true;
    for (int i = 0; i < y.length; i++) {
      double above = i >= COLUMNS ? taps[1] * y[i - COLUMNS] : 0;
      double further = i >= 2 * COLUMNS ? taps[2] * y[i - 2 * COLUMNS] : 0;
      double tolerance = 1e-14 * (Math.abs(values[i]) + Math.abs(above) + Math.abs(further));
      passed &= Math.abs(y[i] - (values[i] - above - further) / taps[0]) <= tolerance;
    }
    print(
        "3. banded solve: 3 bands, %d right-hand sides, last value %.6g", COLUMNS, y[y.length - 1]);
    verdict(passed);
  }

  /** One stored entry in each row, of weight 2. */
  private void weighEntries() {
    int[][] at = new int[ROWS][];
    Arrays.setAll(at, row -> new int[] {row, row * 7 % COLUMNS});
    Tensor weights = Tensor.of(new double[] {2}).broadcastTo(ROWS);
    SparseTensor sparse = SparseTensor.fromCoo(Tensor.of(at), weights, ROWS, COLUMNS);
    double[] weighed = timed(() -> sparse.mul(matrix)).values().toDoubleArray();
    print("4. sparse times dense: %d stored entries, the first being %.6g", ROWS, weighed[0]);
    verdict(
        IntStream.range(0, ROWS)
            .allMatch(row -> weighed[row] == 2 * values[row * COLUMNS + at[row][1]]));
  }

  private void pairUpElements() {
    int count = values.length / 2;
    Tensor numbers =
        timed(
            () ->
                matrix
                    .reshapeView(-1)
                    .slice(0, 0, 2 * count)
                    .reshapeView(count, 2)
                    .viewAsComplex());
    print("5. views: four of them give %d complex numbers, from %s", count, numbers.slice(0, 0, 2));
    Tensor imaginary = numbers.imag();
    imaginary.negativeInto(imaginary);
    double[] changed = matrix.toDoubleArray();
    verdict(
        IntStream.range(0, values.length)
            .allMatch(i -> changed[i] == (i % 2 == 0 ? values[i] : -values[i])));
  }

  /** FNV-1a over a seeded fill, a broadcast add and a sum. It is the same on every machine. */
  private static long checksum() {
    Tensor fill = normals(FLOAT32, 512, 1000, 0);
    Tensor shifted = fill.add(normals(FLOAT32, 1, 1000, 1));
    long hash = 0xcbf29ce484222325L;
    for (Tensor step : List.of(fill, shifted, shifted.sum(1))) {
      for (ByteBuffer bytes = step.asByteBuffer(); bytes.hasRemaining(); ) {
        hash = (hash ^ Byte.toUnsignedLong(bytes.get())) * 0x100000001b3L;
      }
    }
    return hash;
  }

  private static Tensor normals(DType dtype, long rows, long columns, long stream) {
    return Rng.seeded(42, stream).normal(dtype, rows, columns);
  }

  /** Times a second run, since the first mostly measures the JVM linking its classes. */
  private <T> T timed(Supplier<T> work) {
    try (Scope scope = Scope.open()) {
      work.get();
    }
    long start = System.nanoTime();
    T result = work.get();
    microseconds = (System.nanoTime() - start) / 1e3;
    return result;
  }

  private void verdict(boolean passed) {
    print("%n    check: %s, time: %.1f us%n", passed ? "ok" : "FAILED", microseconds);
    allPassed &= passed;
  }

  private static void print(String format, Object... arguments) {
    System.out.printf(Locale.ROOT, format, arguments);
  }
}
