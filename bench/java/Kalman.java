import static libtensor.DType.FLOAT64;
import static libtensor.MatrixOption.ADJOINT;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import libtensor.Linalg;
import libtensor.Tensor;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.factory.LinearSolverFactory_DDRM;
import org.ejml.interfaces.linsol.LinearSolverDense;

/**
 * A point moves in a plane at a nearly constant velocity. The state is its position and velocity,
 * of which the first few are measured. A race follows each track for some steps from the same
 * start.
 */
final class Kalman {
  private static final int STATES = 4;
  private static final int STEPS = 20;
  private static final double[][] TRANSITION = {
    {1, 0, 0.1, 0}, {0, 1, 0, 0.1}, {0, 0, 1, 0}, {0, 0, 0, 1}
  };

  private Kalman() {}

  /** The answer is each track's last state, and then each one's covariance. */
  static Race race(int tracks, int measured) {
    double[] zs = new Random(0).doubles((long) STEPS * tracks * measured, -1, 1).toArray();
    return new Race()
        .enter("libtensor", new Filter(tracks, measured, zs)::run, Filter::answer)
        .enter("EJML", new EjmlFilter(tracks, measured, zs)::run, EjmlFilter::answer);
  }

  private static DMatrixRMaj diagonal(int rows, int columns, double value) {
    DMatrixRMaj matrix = CommonOps_DDRM.identity(rows, columns);
    CommonOps_DDRM.scale(value, matrix);
    return matrix;
  }

  /** Follows one track or, with a leading axis on all that differs among them, many. */
  private static final class Filter {
    private final int tracks;
    private final double[] zs;
    private final Tensor f = Tensor.of(TRANSITION);
    private final Tensor ft = f.transpose().copy();
    private final Tensor q = Tensor.of(diagonal(STATES, STATES, 0.01).get2DData());
    private final Tensor firstP = Tensor.of(diagonal(STATES, STATES, 1).get2DData());
    private final Tensor h;
    private final Tensor ht;
    private final Tensor r;
    private final Tensor firstX;
    private final Tensor x;
    private final Tensor p;
    private final Tensor z;
    private final Tensor predicted;
    private final Tensor y;
    private final Tensor hp;
    private final Tensor s;
    private final Tensor kt;
    private final Tensor work;

    Filter(int tracks, int measured, double[] zs) {
      this.tracks = tracks;
      this.zs = zs;
      h = Tensor.of(diagonal(measured, STATES, 1).get2DData());
      ht = h.transpose().copy();
      r = Tensor.of(diagonal(measured, measured, 0.25).get2DData());
      firstX = each(STATES, 1);
      x = each(STATES, 1);
      p = each(STATES, STATES);
      z = each(measured, 1);
      predicted = each(STATES, 1);
      y = each(measured, 1);
      hp = each(measured, STATES);
      s = each(measured, measured);
      kt = each(measured, STATES);
      work = each(STATES, STATES);
    }

    private Tensor each(int rows, int columns) {
      return tracks > 1
          ? Tensor.zeros(FLOAT64, tracks, rows, columns)
          : Tensor.zeros(FLOAT64, rows, columns);
    }

    Filter run() {
      firstX.copyInto(x);
      firstP.copyInto(p);
      int width = zs.length / STEPS;
      for (int step = 0; step < STEPS; step++) {
        z.write(0, zs, step * width, width);
        step();
      }
      return this;
    }

    private void step() {
      f.matmulInto(x, predicted);
      f.matmulInto(p, work).matmulInto(ft, p).addInto(q, p);

      z.subInto(h.matmulInto(predicted, y), y);
      h.matmulInto(p, hp).matmulInto(ht, s).addInto(r, s);
      Linalg.solveInto(s, hp, kt);
      kt.matmulInto(y, x, ADJOINT).addInto(predicted, x);
      p.subInto(kt.matmulInto(hp, work, ADJOINT), p);
    }

    double[] answer() {
      return DoubleStream.concat(Arrays.stream(x.toDoubleArray()), Arrays.stream(p.toDoubleArray()))
          .toArray();
    }
  }

  /** All tracks share the model and the workspace. */
  private static final class EjmlFilter {
    private final double[] zs;
    private final DMatrixRMaj[] xs;
    private final DMatrixRMaj[] ps;
    private final DMatrixRMaj f = new DMatrixRMaj(TRANSITION);
    private final DMatrixRMaj q = diagonal(STATES, STATES, 0.01);
    private final DMatrixRMaj predicted = new DMatrixRMaj(STATES, 1);
    private final DMatrixRMaj work = new DMatrixRMaj(STATES, STATES);
    private final DMatrixRMaj h;
    private final DMatrixRMaj r;
    private final DMatrixRMaj z;
    private final DMatrixRMaj y;
    private final DMatrixRMaj hp;
    private final DMatrixRMaj s;
    private final DMatrixRMaj kt;
    private final LinearSolverDense<DMatrixRMaj> solver;

    EjmlFilter(int tracks, int measured, double[] zs) {
      this.zs = zs;
      xs = Stream.generate(predicted::createLike).limit(tracks).toArray(DMatrixRMaj[]::new);
      ps = Stream.generate(work::createLike).limit(tracks).toArray(DMatrixRMaj[]::new);
      h = diagonal(measured, STATES, 1);
      r = diagonal(measured, measured, 0.25);
      z = new DMatrixRMaj(measured, 1);
      y = z.createLike();
      hp = h.createLike();
      s = r.createLike();
      kt = h.createLike();
      solver = LinearSolverFactory_DDRM.symmPosDef(measured);
    }

    EjmlFilter run() {
      for (int i = 0; i < xs.length; i++) {
        xs[i].zero();
        CommonOps_DDRM.setIdentity(ps[i]);
      }
      for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < xs.length; i++) {
          System.arraycopy(zs, (step * xs.length + i) * z.numRows, z.data, 0, z.numRows);
          step(xs[i], ps[i]);
        }
      }
      return this;
    }

    private void step(DMatrixRMaj x, DMatrixRMaj p) {
      CommonOps_DDRM.mult(f, x, predicted);
      CommonOps_DDRM.mult(f, p, work);
      CommonOps_DDRM.multTransB(work, f, p);
      CommonOps_DDRM.addEquals(p, q);

      CommonOps_DDRM.mult(h, predicted, y);
      CommonOps_DDRM.subtract(z, y, y);
      CommonOps_DDRM.mult(h, p, hp);
      CommonOps_DDRM.multTransB(hp, h, s);
      CommonOps_DDRM.addEquals(s, r);
      if (!solver.setA(s)) {
        throw new IllegalStateException("the innovation's covariance is not positive definite");
      }
      solver.solve(hp, kt);
      CommonOps_DDRM.multTransA(kt, y, x);
      CommonOps_DDRM.addEquals(x, predicted);
      CommonOps_DDRM.multAddTransA(-1, kt, hp, p);
    }

    double[] answer() {
      return Stream.concat(Arrays.stream(xs), Arrays.stream(ps))
          .flatMapToDouble(matrix -> Arrays.stream(matrix.data))
          .toArray();
    }
  }
}
