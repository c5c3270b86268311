import static libtensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import libtensor.Axes;
import libtensor.Context;
import libtensor.Fft;
import libtensor.Linalg;
import libtensor.Rng;
import libtensor.Scope;
import libtensor.Tensor;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.BlockRealMatrix;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.random.MersenneTwister;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;
import org.apache.commons.math3.util.FastMath;
import org.ejml.EjmlVersion;
import org.ejml.concurrency.EjmlConcurrency;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.CommonOps_MT_DDRM;
import org.ejml.dense.row.RandomMatrices_DDRM;

/** Times the binding beside EJML and Commons Math, in float64. Each keeps data in its own types. */
final class Compare {
  private static final String OURS = "libtensor";
  private static final String EJML = "EJML";
  private static final String COMMONS = "Commons Math";

  private final Context context;
  private final int rounds;
  private final Pattern pattern;

  private Compare(Context context, int rounds, Pattern pattern) {
    this.context = context;
    this.rounds = rounds;
    this.pattern = pattern;
  }

  /** Takes THREADS ROUNDS PATTERN. */
  public static void main(String[] arguments) {
    int threads = Integer.parseInt(arguments[0]);
    EjmlConcurrency.setMaxThreads(threads);
    System.out.println("version\tJDK\t" + System.getProperty("java.version"));
    System.out.println("version\tEJML\t" + EjmlVersion.VERSION);
    System.out.println(
        "version\tCommons Math\t" + FastMath.class.getPackage().getImplementationVersion());
    try (Context context = Context.builder().threads(threads).build()) {
      new Compare(context, Integer.parseInt(arguments[1]), Pattern.compile(arguments[2])).runAll();
    }
  }

  private void runAll() {
    row("float64 normals", "[1000000]", () -> normals(1_000_000));
    row("add", "[4, 4]", () -> add(4));
    row("add", "[1024, 1024]", () -> add(1024));
    row("sum", "[1024, 1024] along 1", () -> rowSums(1024));
    row("exp", "[1024, 1024]", () -> exp(1024));
    row("matmul", "[256, 256]", () -> matmul(256));
    row("dense solve", "[256, 256]", () -> solve(256));
    row("FFT", "[4096]", () -> fft(4096));
    row("Kalman filter, 20 steps", "4 states, 2 measured", () -> Kalman.race(1, 2));
    row("Kalman filter, 20 steps", "4 states, 4 measured", () -> Kalman.race(1, 4));
    row("Kalman filter, 20 steps", "1000 tracks, 2 measured", () -> Kalman.race(1000, 2));
    row("Kalman filter, 20 steps", "1000 tracks, 4 measured", () -> Kalman.race(1000, 4));
  }

  @SuppressWarnings("try") // The scope owns every tensor that is made while it is open.
  private void row(String work, String name, Supplier<Race> prepare) {
    if (pattern.matcher(work + ": " + name).find()) {
      try (Scope scope = Scope.open(context)) {
        prepare.get().run(work, name, rounds);
      }
    }
  }

  private static Race normals(int size) {
    Rng rng = Rng.seeded(1);
    Tensor out = Tensor.empty(FLOAT64, size);
    var matrix = new DMatrixRMaj(size, 1);
    var random = new Random(1);
    var twister = new MersenneTwister(1);
    var ziggurat = new SplittableRandom(1);
    double[] values = new double[size];
    return ours(() -> rng.normalInto(0, 1, out))
        .enter(
            EJML,
            into(matrix, () -> RandomMatrices_DDRM.fillGaussian(matrix, 0, 1, random)),
            DMatrixRMaj::getData)
        .enter(
            COMMONS, into(values, () -> Arrays.setAll(values, i -> twister.nextGaussian())), x -> x)
        .enter(
            "JDK", into(values, () -> Arrays.setAll(values, i -> ziggurat.nextGaussian())), x -> x)
        .ofNormals();
  }

  private static Race add(int side) {
    Operands x = new Operands(side);
    return ours(() -> x.a.addInto(x.b, x.out))
        .enter(EJML, () -> CommonOps_DDRM.add(x.ejmlA, x.ejmlB, x.ejmlOut), DMatrixRMaj::getData)
        .enter(COMMONS, () -> x.commonsA.add(x.commonsB), Compare::byRows);
  }

  private static Race rowSums(int side) {
    Operands x = new Operands(side);
    Tensor out = Tensor.empty(FLOAT64, side);
    Axes axis = Axes.of(1);
    var sums = new DMatrixRMaj(side, 1);
    return ours(() -> x.a.sumInto(axis, out))
        .enter(EJML, () -> CommonOps_DDRM.sumRows(x.ejmlA, sums), DMatrixRMaj::getData);
  }

  private static Race exp(int side) {
    Operands x = new Operands(side);
    double[] in = x.ejmlA.getData();
    double[] out = new double[in.length];
    return ours(() -> x.a.expInto(x.out))
        .enter(EJML, () -> CommonOps_DDRM.elementExp(x.ejmlA, x.ejmlOut), DMatrixRMaj::getData)
        .enter(COMMONS, into(out, () -> Arrays.setAll(out, i -> FastMath.exp(in[i]))), y -> y);
  }

  private Race matmul(int side) {
    Operands x = new Operands(side);
    Supplier<DMatrixRMaj> ejml =
        context.threads() > 1
            ? () -> CommonOps_MT_DDRM.mult(x.ejmlA, x.ejmlB, x.ejmlOut)
            : () -> CommonOps_DDRM.mult(x.ejmlA, x.ejmlB, x.ejmlOut);
    return ours(() -> x.a.matmulInto(x.b, x.out))
        .enter(EJML, ejml, DMatrixRMaj::getData)
        .enter(COMMONS, () -> x.commonsA.multiply(x.commonsB), Compare::byRows);
  }

  private static Race solve(int side) {
    Operands x = new Operands(side);
    double[] values = drawn(side, 2);
    Tensor rhs = Tensor.of(values);
    var ejmlRhs = DMatrixRMaj.wrap(side, 1, values);
    var solution = new DMatrixRMaj(side, 1);
    var commonsRhs = new ArrayRealVector(values);
    return oursReading(() -> Linalg.solve(x.a, rhs))
        .enter(
            EJML,
            into(solution, () -> CommonOps_DDRM.solve(x.ejmlA, ejmlRhs, solution)),
            DMatrixRMaj::getData)
        .enter(
            COMMONS,
            () -> new LUDecomposition(x.commonsA).getSolver().solve(commonsRhs),
            RealVector::toArray);
  }

  private static Race fft(int size) {
    double[][] parts = {drawn(size, 0), drawn(size, 1)};
    Tensor signal = Tensor.of(interleaved(parts), size, 2).viewAsComplex();
    Tensor out = Fft.fft(signal);
    Supplier<double[][]> commons =
        () -> {
          double[][] copy = {parts[0].clone(), parts[1].clone()};
          FastFourierTransformer.transformInPlace(
              copy, DftNormalization.STANDARD, TransformType.FORWARD);
          return copy;
        };
    return new Race()
        .enter(OURS, () -> Fft.fftInto(signal, out), z -> z.viewAsReal().toDoubleArray())
        .enter(COMMONS, commons, Compare::interleaved);
  }

  /** Two square matrices and room for a result. The first is far from singular. */
  private static final class Operands {
    final DMatrixRMaj ejmlA;
    final DMatrixRMaj ejmlB;
    final DMatrixRMaj ejmlOut;
    final Tensor a;
    final Tensor b;
    final Tensor out;
    final BlockRealMatrix commonsA;
    final BlockRealMatrix commonsB;

    Operands(int side) {
      ejmlA = DMatrixRMaj.wrap(side, side, drawn(side * side, 0));
      ejmlB = DMatrixRMaj.wrap(side, side, drawn(side * side, 1));
      ejmlOut = new DMatrixRMaj(side, side);
      for (int i = 0; i < side; i++) {
        ejmlA.add(i, i, Math.sqrt(side));
      }
      a = Tensor.of(ejmlA.getData(), side, side);
      b = Tensor.of(ejmlB.getData(), side, side);
      out = Tensor.empty(FLOAT64, side, side);
      commonsA = new BlockRealMatrix(ejmlA.get2DData());
      commonsB = new BlockRealMatrix(ejmlB.get2DData());
    }
  }

  private static Race ours(Supplier<Tensor> call) {
    return new Race().enter(OURS, call, Tensor::toDoubleArray);
  }

  /** For a call that makes a small tensor, which is read and closed within its time. */
  private static Race oursReading(Supplier<Tensor> call) {
    Supplier<double[]> read =
        () -> {
          try (Tensor made = call.get()) {
            return made.toDoubleArray();
          }
        };
    return new Race().enter(OURS, read, x -> x);
  }

  private static <T> Supplier<T> into(T result, Runnable fill) {
    return () -> {
      fill.run();
      return result;
    };
  }

  private static double[] drawn(int size, int stream) {
    return new Random(stream).doubles(size, -1, 1).toArray();
  }

  private static double[] byRows(RealMatrix matrix) {
    return Arrays.stream(matrix.getData()).flatMapToDouble(Arrays::stream).toArray();
  }

  private static double[] interleaved(double[][] parts) {
    double[] pairs = new double[2 * parts[0].length];
    Arrays.setAll(pairs, i -> parts[i % 2][i / 2]);
    return pairs;
  }
}
