import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import libtensor.Context;
import libtensor.DType;
import libtensor.Linalg;
import libtensor.Npy;
import libtensor.Scope;
import libtensor.Svd;
import libtensor.Tensor;
import libtensor.TensorException;

/** Finds the principal components of a table, whose rows are observations. */
@SuppressWarnings("try") // a scope does its work without being mentioned
final class Pca {
  private Pca() {}

  /** Takes TABLE.npy COMPONENTS [SCORES.npy]. */
  public static void main(String[] words) {
    require(words.length == 2 || words.length == 3, "give TABLE.npy COMPONENTS [SCORES.npy]");
    try (Context cores = Context.builder().allCores().build();
        Scope scope = Scope.open(cores)) {
      Tensor table = load(words[0]);
      long rows = table.shape()[0];
      long most = Math.min(rows - 1, table.shape()[1]);
      int count = words[1].matches("\\d{1,9}") ? Integer.parseInt(words[1]) : 0;
      require(count >= 1 && count <= most, "COMPONENTS must be 1 to " + most + ", not " + words[1]);

      // Taking the first row away beforehand leaves a constant column exactly 0.
      Tensor shifted = table.sub(table.select(0, 0));
      Tensor centred = shifted.sub(shifted.mean(0));
      // A tall table has the singular values and right vectors of its R. Unlike the covariance,
      // that keeps the digits of the small components.
      Tensor reduced = rows > table.shape()[1] ? Linalg.qrFactor(centred).upper() : centred;
      Svd svd = Linalg.svd(reduced);
      Tensor directions = svd.vh().slice(0, 0, count);
      double[] values = svd.s().toDoubleArray();
      require(values[0] > 0, "all the rows are equal");
      if (words.length == 3) {
        Npy.save(words[2], centred.matmul(directions.transpose()));
      }

      double total = Arrays.stream(values).map(s -> Math.pow(s / values[0], 2)).sum();
      for (int k = 0; k < count; k++) {
        System.out.printf(
            Locale.ROOT,
            "component %d: deviation %.6g, %.2f%% of the variance, direction %s%n",
            k + 1,
            values[k] / Math.sqrt(rows - 1),
            100 * Math.pow(values[k] / values[0], 2) / total,
            Arrays.stream(directions.select(0, k).toDoubleArray())
                .mapToObj(x -> String.format(Locale.ROOT, "%.6f", x))
                .collect(Collectors.joining(" ")));
      }
    } catch (TensorException e) {
      require(false, e.getMessage());
    }
  }

  private static Tensor load(String path) {
    Tensor table = Npy.load(path);
    DType dtype = table.dtype();
    long[] shape = table.shape();
    require(
        shape.length == 2 && shape[0] >= 2 && shape[1] >= 1,
        path + " has the shape " + Arrays.toString(shape) + ", not two rows or more by columns");
    require(dtype != DType.COMPLEX64 && dtype != DType.COMPLEX128, path + " is complex");
    Tensor isWhole = table.isFinite().all(1);
    require(
        isWhole.all().toBoolean(),
        path
            + " has NaN or infinity in row "
            + (isWhole.argmin().toLong() + 1)
            + ", counting from 1");
    return table.cast(DType.FLOAT64);
  }

  private static void require(boolean condition, String complaint) {
    if (!condition) {
      System.err.println("error: " + complaint);
      System.exit(1);
    }
  }
}
