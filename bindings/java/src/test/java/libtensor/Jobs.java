package libtensor;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the tests run in a fresh JVM. */
@SuppressWarnings("try")
final class Jobs {
  private Jobs() {}

  /** Runs the job of the given name, and prints its result. */
  public static void main(String[] arguments) throws Exception {
    System.out.println(
        switch (arguments[0]) {
          case "temporaries" -> growthOverTemporaries();
          case "dropped" -> peakWhileDropping();
          case "archives" -> mostOpenFilesWhileDropping();
          default -> Scalar.of(1).add(2);
        });
  }

  private static long growthOverTemporaries() throws IOException {
    Tensor x = Tensor.zeros(DType.FLOAT32, 16);
    makeTemporaries(x, 100_000);
    long before = mebibytes("VmRSS");
    makeTemporaries(x, 1_000_000);
    return mebibytes("VmRSS") - before;
  }

  private static void makeTemporaries(Tensor x, int count) {
    try (Scope longScope = Scope.open()) {
      for (int i = 0; i < count; i++) {
        x.add(x).close();
        try (Scope shortScope = Scope.open()) {
          x.add(x);
        }
      }
    }
  }

  /** Drops 10 GB as tensors and as views of closed tensors, and then 1.2 GB as factors. */
  private static long peakWhileDropping() throws IOException {
    Tensor source = Tensor.of(new float[] {1}).broadcastTo(1_000_000);
    for (int i = 0; i < 1000; i++) {
      source.copy();
    }
    List<Consumer<Tensor>> views =
        List.of(x -> x.select(0, 0), Tensor::flip, x -> x.slidingWindowView(0, 2));
    for (Consumer<Tensor> view : views) {
      for (int i = 0; i < 500; i++) {
        try (Tensor x = source.copy()) {
          view.accept(x);
        }
      }
    }
    Tensor bands = Tensor.ones(DType.COMPLEX128, 1, 250_000);
    for (int i = 0; i < 300; i++) {
      Linalg.bandedCholesky(bands, BandLayout.BY_ROW);
    }
    return mebibytes("VmHWM");
  }

  private static long mostOpenFilesWhileDropping() {
    Npz.save("empty.npz", Map.of());
    long most = 0;
    for (int i = 1; i <= 1500; i++) {
      Npz.open("empty.npz");
      if (i % 50 == 0) {
        most = Math.max(most, new File("/proc/self/fd").list().length);
      }
    }
    return most;
  }

  private static long mebibytes(String field) throws IOException {
    String status = Files.readString(Path.of("/proc/self/status"));
    return Long.parseLong(status.split(field + ":\\s*")[1].split(" ")[0]) / 1024;
  }
}
