// Each line of the input has a call's number and its files. Each line of the output has what it shows.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import libtensor.*;

final class Examples {
  interface Call {
    void run() throws IOException;
  }

  static final String saved = System.getenv("SAVED");
  static final StringBuilder shown = new StringBuilder();
  static String[] row;

  static final Call[] CALLS = {
    // The calls go here.
  };

  static String file(int i) {
    return row[i + 1];
  }

  static Tensor load(int i) {
    return Npy.load(file(i));
  }

  static void show(String path) throws IOException {
    shown.append(HexFormat.of().formatHex(Files.readAllBytes(Path.of(path)))).append(' ');
    Files.delete(Path.of(path));
  }

  static void show(Tensor x) throws IOException {
    Npy.save(saved, x);
    show(saved);
  }

  static void show(SparseTensor sparse) throws IOException {
    show(sparse.indices());
    show(sparse.values());
    show(sparse.toDense());
  }

  static void show(Factor factor) throws IOException {
    show(factor.upper());
  }

  static void show(Rng rng) throws IOException {
    show(rng.uniform(0, 1, DType.FLOAT64, 2));
  }

  public static void main(String[] arguments) throws IOException {
    for (String line : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
      row = line.split("\t");
      shown.setLength(0);
      try (Scope scope = Scope.open()) {
        CALLS[Integer.parseInt(row[0])].run();
        System.out.println(shown);
      } catch (TensorException error) {
        System.out.println("refused " + error.getClass().getSimpleName());
      }
    }
  }
}
